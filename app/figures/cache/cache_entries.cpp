#include "app/figures/cache/cache_entries.h"

#include <fmt/core.h>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/session/runs/narration.h"

namespace blockscope {
namespace {

/// One layer's K or V in one pass, or as all passes share it. Its heads may be spread over several nodes.
struct CacheStrip {
    std::vector<NodeId> nodes;
    /// The tokens that this strip has room for, and whether their entries have been dropped again.
    Range tokens;
    bool dropped = false;
};

struct CacheLane {
    Place place;
    std::array<CacheStrip, 2> strips;
};

Range held_tokens(const Graph& graph, NodeId id) {
    return graph[id].shape.rows.range();
}

/// The entries that the passes share: as the call before left them, until this call has made its own choice.
void add_shared_lanes(const View& view, std::vector<CacheLane>& lanes) {
    const std::vector<CacheRecord>& records = view.call().cache;
    for (std::size_t i = 0; i < records.size(); ++i) {
        const CacheRecord& record = records[i];
        if (record.place.stage != Stage::Loop || record.place.pass >= 0) continue;
        if (lanes.empty() || !lanes.back().place.same_block(record.place)) lanes.push_back({record.place, {}});
        const bool earlier = !view.reached(record.node) && view.focus.call > 0;
        CacheStrip& strip = lanes.back().strips.at(record.is_value ? 1 : 0);
        strip.nodes.push_back(earlier ? view.graph().calls[view.focus.call - 1].cache[i].node : record.node);
        strip.tokens = held_tokens(view.graph(), strip.nodes.back());
    }
}

std::vector<CacheLane> cache_lanes(const View& view) {
    std::vector<CacheLane> lanes;
    add_shared_lanes(view, lanes);
    const std::size_t shared = lanes.size();
    for (const BlockRecord& block : view.call().blocks) {
        CacheLane lane{block.place, {}};
        for (std::size_t side = 0; side < 2; ++side) {
            CacheStrip& strip = lane.strips.at(side);
            for (const HeadRecord& head : block.heads) {
                // A latent cache is one tensor, which serves as both.
                const NodeId node = (side == 0 || view.run.spec().has_latent() ? head.keys : head.values).node;
                if (strip.nodes.empty() || strip.nodes.back() != node) strip.nodes.push_back(node);
            }
            const bool passing = shared > 0 && block.place.stage == Stage::Loop;
            strip.tokens = passing ? view.call().tokens : held_tokens(view.graph(), strip.nodes.front());
            if (!passing) continue;
            Place of_all_passes = block.place;
            of_all_passes.pass = -1;
            const auto shared_lane = std::ranges::find_if(
                lanes, [&](const CacheLane& each) { return each.place.same_block(of_all_passes); });
            const NodeId kept = shared_lane->strips.at(view.run.spec().has_latent() ? 0 : side).nodes.back();
            strip.dropped = view.graph()[kept].place.call == view.focus.call && view.reached(kept);
        }
        lanes.push_back(std::move(lane));
    }
    return lanes;
}

/// One scale for all lanes: the largest of theirs or, where colours may saturate, the middle one.
float cache_scale(const View& view, std::span<const CacheLane> lanes) {
    std::vector<float> scales;
    for (const CacheLane& lane : lanes) {
        for (const CacheStrip& strip : lane.strips) {
            for (const NodeId node : strip.nodes) scales.push_back(saturating_scale(view, node));
        }
    }
    std::ranges::sort(scales);
    return colours_saturate(view) ? scales[scales.size() / 2] : scales.back();
}

class CacheGrid {
public:
    CacheGrid(Canvas& canvas, Rect area, const View& view) : canvas_(canvas), view_(view) {
        const Spec& spec = view.run.spec();
        const bool long_names = spec.loops > 1 && spec.layers > 1;
        names_ = area.cut_left(area.w <= 500 ? 44 : long_names ? 104 : 58, 2);
        sides_ = area.cut_left(area.w > 500 ? 34 : 16);
        // One slot more than there are tokens shows where the next will go.
        const Index count = view.call().tokens.end();
        const Index fitting = std::max<Index>(2, static_cast<Index>(area.w / 14));
        pitch_ = std::min(area.w / static_cast<float>(std::min(fitting, std::max<Index>(count + 1, 6))),
                          (area.w > 600 ? 56.0F : 36.0F) * static_cast<float>(spec.head_width) + 4);
        shown_ = {std::clamp<Index>(view.focus.token - fitting / 2, 0, std::max<Index>(0, count - fitting)),
                  std::min(count, fitting)};
        has_spare_ = count < fitting && view.run.why_finished().empty();
        left_ = area.x;
    }

    void draw_token_headings(Rect row) {
        const Range fresh = view_.call().tokens;
        const Rect marks = row.cut_top(row.h / 2);
        draw_bracket(marks, visible({0, fresh.first}), "read");
        draw_bracket(marks, visible(fresh), view_.focus.call == 0 ? "written" : "new");
        Dim tokens{Axis::Token, shown_.size, shown_.first};
        label_columns(canvas_, {left_, row.y - 2, pitch_ * static_cast<float>(shown_.size), 0}, view_, tokens);
        const Rect spare = token_box(row, {shown_.end(), 1});
        const TextStyle style = canvas_.tick().sized(10).in(canvas_.palette.faint_ink).centred();
        if (has_spare_ && canvas_.width("next", style) < spare.w)
            canvas_.text(Point{spare.centre().x, row.y + 5.5F}, "next", style);
    }

    void draw_lane(const CacheLane& lane, Rect row, float scale) {
        const Spec& spec = view_.run.spec();
        const bool shared = lane.place.stage == Stage::Loop && lane.place.pass < 0;
        const bool current = lane.place.same_block(view_.cursor().place);
        std::string name = shared ? (spec.layers > 1 ? fmt::format("kept · layer {}", lane.place.layer + 1) : "kept")
                                  : place_text(spec, {.stage = lane.place.stage,
                                                      .pass = lane.place.pass,
                                                      .layer = lane.place.layer,
                                                      .again = lane.place.again});
        const TextStyle style = current || shared ? canvas_.tick().in(canvas_.palette.ink).bold() : canvas_.tick();
        if (canvas_.width(name, style) > names_.w && lane.place.stage == Stage::Loop) {
            name = fmt::format("{} L{}{}", shared ? "kept" : fmt::format("P{}", lane.place.pass + 1),
                               lane.place.layer + 1, lane.place.again ? "′" : "");
        }
        canvas_.text(Rect{names_.x, row.y, names_.w, row.h}, name, style);
        if (lane.strips[0].dropped && row.h >= 28)
            canvas_.text(token_box(row, shown_).inset(6, 0), "dropped when the call ended", canvas_.tick());
        if (has_spare_ && !lane.strips[0].dropped) {
            const Rect spare = token_box(row, {shown_.end(), 1}).inset(0.5F);
            canvas_.outline(spare, canvas_.palette.well, 1, 2);
            canvas_.tip(spare, spec.has_latent() ? "The next token's latent will go here."
                                                 : "The next token's K and V will go here.");
        }
        const float strips = spec.has_latent() ? 1 : 2;
        for (std::size_t side = 0; static_cast<float>(side) < strips; ++side) {
            const Rect strip{left_, row.y + row.h / strips * static_cast<float>(side), 0, row.h / strips - 1};
            canvas_.text(Point{sides_.x, strip.centre().y},
                         spec.has_latent() ? ""
                         : side == 0       ? "K"
                                           : "V",
                         canvas_.tick().sized(std::min(11.0F, strip.h + 1)));
            draw_strip(lane.strips.at(side), strip, scale);
            if (is_read(lane, side)) outline_tokens(strip, lane.strips.at(side).tokens, canvas_.palette.attention);
            const std::vector<NodeId>& nodes = lane.strips.at(side).nodes;
            if (std::find(nodes.begin(), nodes.end(), view_.focus.cursor) != nodes.end())
                outline_tokens(strip, view_.call().tokens, canvas_.palette.ink);
        }
    }

private:
    Range visible(Range tokens) const {
        const Index first = std::max(tokens.first, shown_.first);
        return {first, std::max<Index>(0, std::min(tokens.end(), shown_.end()) - first)};
    }

    Rect token_box(Rect row, Range tokens) const {
        return {left_ + pitch_ * static_cast<float>(tokens.first - shown_.first) + 1, row.y,
                pitch_ * static_cast<float>(tokens.size) - 2, row.h};
    }

    void draw_bracket(Rect row, Range tokens, std::string_view text) {
        if (tokens.size <= 0) return;
        const Rect box = token_box(row, tokens);
        const Colour colour = text == "read" ? canvas_.palette.attention : canvas_.palette.ink;
        canvas_.fill({box.x, box.bottom() - 2, box.w, 1.5F}, colour);
        const TextStyle style = canvas_.tick().sized(10.5F).in(colour);
        const bool fits = canvas_.width(text, style) < box.w;
        if (fits || text != "read")
            canvas_.text(Point{fits ? box.centre().x : box.x, box.y + 5}, text, fits ? style.centred() : style);
        canvas_.tip(box, text == "read" ? "Stored by earlier calls. This call only reads them."
                                        : "This call computes these tokens' K and V, writes them and reads them.");
    }

    bool is_read(const CacheLane& lane, std::size_t side) const {
        const Node& cursor = view_.cursor();
        if (cursor.part != (side == 0 ? Part::Scores : Part::Mix)) return false;
        const bool shared =
            lane.place.pass < 0 && lane.place.stage == cursor.place.stage && lane.place.layer == cursor.place.layer;
        return lane.place.same_block(cursor.place) || (shared && view_.focus.call > 0);
    }

    void outline_tokens(Rect strip, Range tokens, Colour colour) {
        if (visible(tokens).size > 0) canvas_.outline(token_box(strip, visible(tokens)).inset(-1), colour, 2, 2);
    }

    void draw_strip(const CacheStrip& strip, Rect row, float scale) {
        const float share = row.h / static_cast<float>(strip.nodes.size());
        const Range tokens = visible(strip.tokens);
        for (const NodeId node : strip.nodes) {
            const Rect part = row.cut_top(share);
            if (!view_.run.spec().has_latent()) draw_head_marks(node, part);
            if (tokens.size == 0) continue;
            if (strip.dropped) {
                const Rect box = token_box(part, tokens);
                canvas_.dashed({box.x, box.centre().y}, {box.right(), box.centre().y}, canvas_.palette.rule);
                canvas_.tip(box, "Dropped when the call ended: only the kept row stays in the cache.");
                continue;
            }
            // Until this call's write is reached, the earlier tokens are shown from the node that it will copy them
            // from.
            const Index fresh =
                view_.reached(node) ? tokens.first : std::clamp(view_.call().tokens.first, tokens.first, tokens.end());
            draw_tokens(view_.graph()[node].inputs.front(), {tokens.first, fresh - tokens.first}, part, scale);
            draw_tokens(node, {fresh, tokens.end() - fresh}, part, scale);
        }
    }

    void draw_tokens(NodeId holder, Range wanted, Rect row, float scale) {
        const Shape& shape = view_.graph()[holder].shape;
        const Index first = std::max(wanted.first, shape.rows.first);
        const Range tokens{first, std::min(wanted.end(), shape.rows.range().end()) - first};
        if (tokens.size <= 0) return;
        // Fine cells make one picture for all tokens, which is then ruled between them.
        const bool fine = view_.reached(holder) && pitch_ < 3 * static_cast<float>(shape.columns.size);
        if (fine) draw_token_run(holder, tokens, row, scale);
        for (Index token = tokens.first; token < tokens.end(); ++token) {
            const Sheet sheet{holder, {0, token - shape.rows.first, 0}, shape.planes.size, shape.columns.size, true};
            const Rect box = token_box(row, {token, 1});
            fine ? annotate_heatmap(canvas_, box, view_, sheet) : draw_heatmap(canvas_, box, view_, sheet, scale);
        }
    }

    void draw_token_run(NodeId holder, Range tokens, Rect row, float scale) {
        const TensorView& held = view_.run.trace()[holder];
        const Index columns = held.shape.columns.size;
        const Index each = std::min(columns, static_cast<Index>(pitch_ / 2));
        std::vector<Index> offsets;
        for (Index token = 0; token < tokens.size; ++token) {
            for (Index i = 0; i < each; ++i) offsets.push_back(token * columns + i * columns / each);
        }
        draw_cell_rows(canvas_, token_box(row, tokens).inset(-1, 0), held.shape.planes.size, std::ssize(offsets), scale,
                       [&](Index plane, std::span<const Index> at, std::span<float> values) {
                           const float* first = held.address({plane, tokens.first - held.shape.rows.first, 0});
                           for (std::size_t i = 0; i < at.size(); ++i) values[i] = first[offsets[at[i]]];
                       });
        for (Index token = tokens.first; token <= tokens.end(); ++token)
            canvas_.fill({token_box(row, {token, 1}).x - 2, row.y, 2, row.h}, canvas_.palette.card);
    }

    void draw_head_marks(NodeId node, Rect part) {
        const Node& held = view_.graph()[node];
        const Index group = heads_per_plane(view_.run, node);
        const float pitch = part.h / static_cast<float>(held.shape.planes.size);
        const Index first = held.shape.planes.axis == Axis::Head
                                ? held.shape.planes.first
                                : held.shape.columns.first / view_.run.spec().head_width;
        for (Index plane = 0; plane < held.shape.planes.size; ++plane) {
            const Rect mark{sides_.right() - 5, part.y + pitch * static_cast<float>(plane), 4, pitch};
            canvas_.fill(mark, canvas_.palette.head((first + plane) * group));
            canvas_.tip(mark, fmt::format("{}head {}", group > 1 ? "KV " : "", first + plane + 1));
            if (pitch >= 10 && sides_.w > 30)
                canvas_.text(Point{mark.x - 2, mark.centre().y}, fmt::format("h{}", first + plane + 1),
                             canvas_.tick().sized(10).right());
        }
    }

    Canvas& canvas_;
    const View& view_;
    Rect names_, sides_;
    float left_ = 0;
    float pitch_ = 0;
    Range shown_;
    bool has_spare_ = false;
};

}  // namespace

float draw_cache_entries(Canvas& canvas, Rect area, const View& view, bool must_fit) {
    const std::vector<CacheLane> lanes = cache_lanes(view);
    const auto heads = static_cast<float>(
        view.run.spec().has_latent() ? 1 : std::max(view.run.spec().kv_heads, view.run.plan().devices));
    CacheGrid grid(canvas, area, view);
    // The headings and the legend stay in view while the lanes scroll between them.
    const Rect outer = canvas.clip();
    Rect headings = area.cut_top(27);
    if (!must_fit) headings.y = std::max(headings.y, outer.y + 3);
    grid.draw_token_headings(headings);

    constexpr float foot_height = 16;
    const float min =
        must_fit ? std::max(20.0F, std::min(4 * heads, area.h - foot_height)) : std::max(24.0F, 6 * heads);
    const Index count = must_fit
                            ? std::clamp<Index>(static_cast<Index>((area.h - foot_height) / min), 1, std::ssize(lanes))
                            : std::ssize(lanes);
    const float pitch =
        std::clamp((area.h - foot_height) / static_cast<float>(count), min, (area.w > 700 ? 72 : 36) * heads + 8);
    const Index current = view.cursor().part == Part::CacheKeep
                              ? 0
                              : std::ssize(lanes) - std::ssize(view.call().blocks) + view.focus.block;
    const Index first = std::clamp<Index>(current - count / 2, 0, std::ssize(lanes) - count);

    const std::span<const CacheLane> shown = std::span(lanes).subspan(first, count);
    const float scale = cache_scale(view, shown);
    Rect foot{area.x, area.y + pitch * static_cast<float>(count), area.w, foot_height};
    if (!must_fit) foot.y = std::min(foot.y, outer.bottom() - foot_height - 3);
    canvas.clip_to({outer.x, headings.bottom() - 2, outer.w, foot.y - headings.bottom() + 3});
    for (const CacheLane& lane : shown) {
        const Rect row = area.cut_top(pitch);
        if (!must_fit && &lane == &lanes[current]) canvas.drawing.followed = row.inset(0, -pitch - 30);
        if (canvas.shows(row)) grid.draw_lane(lane, row.inset(0, std::min(pitch * 0.05F, 3.0F)), scale);
    }
    canvas.set_clip(outer);

    cut_saturating_legend(canvas, foot, view, scale);
    const std::string axes = view.run.spec().has_latent() ? "in a token: its latent, then its position key →"
                                                          : "in a token: heads ↓  columns →";
    const std::string part = fmt::format("{} of {} rows", count, lanes.size());
    const std::string hint = part + "; maximise for all";
    canvas.text(foot,
                count == std::ssize(lanes)                    ? axes
                : canvas.width(hint, canvas.tick()) <= foot.w ? hint
                                                              : part,
                canvas.tick());
    return area.y + foot_height;
}

}  // namespace blockscope
