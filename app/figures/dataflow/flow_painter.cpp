#include "app/figures/dataflow/flow_painter.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "app/figures/dataflow/flow_box.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/stepping.h"

namespace blockscope {
namespace {

class FlowPainter {
public:
    FlowPainter(Canvas& canvas, const View& view, const FlowLayout& layout, const FlowCamera& camera, Fold fold)
        : canvas_(canvas), view_(view), layout_(layout), camera_(camera), fold_(fold) {
        for (const FlowBox& box : layout.boxes) {
            const std::string key = fmt::format("{} {}", name_of(fold), box.key);
            const Point place = canvas.eased(key, {box.lane, box.row});
            rects_.push_back(camera.box(place));
            pluses_.push_back(camera.at({0, place.y - box.plus_above}));
            // A box that this wiring lacks waits inside the one that does its job, and comes out of it when the wiring
            // changes.
            if (!box.stands_in_for.empty())
                canvas.eased(fmt::format("{} {}", name_of(fold), box.stands_in_for), {box.lane, box.row});
        }
    }

    void paint() {
        if (fold_ != Fold::Model) draw_devices();
        if (layout_.loop_end > 0) draw_loop();
        for (std::size_t to = 0; to < layout_.boxes.size(); ++to) {
            for (const std::size_t from : layout_.boxes[to].inputs) draw_edge(from, to);
        }
        for (std::size_t i = 0; i < layout_.boxes.size(); ++i) {
            if (layout_.boxes[i].plus_above > 0) draw_plus(i);
            draw_flow_box(canvas_, rects_[i], view_, layout_.boxes[i], fold_, camera_.type_scale());
        }
    }

private:
    float plus_radius() const { return std::min(camera_.pitch.y * 0.27F, 16.0F); }
    bool reached(std::size_t box) const { return view_.reached(shown_for(view_, layout_.boxes[box].members.front())); }

    /// A named plate behind each device's boxes. In a serial block, attention and the FFN have one each.
    void draw_devices() {
        std::map<std::pair<Index, bool>, std::vector<Point>> corners;
        for (std::size_t i = 0; i < rects_.size(); ++i) {
            const Node& lead = view_.graph()[layout_.boxes[i].members.front()];
            if (lead.place.device < 0) continue;
            std::vector<Point>& own =
                corners[{lead.place.device, view_.layer().block == Block::Serial && lead.role == Role::Ffn}];
            own.insert(own.end(), {{rects_[i].x, rects_[i].y}, {rects_[i].right(), rects_[i].bottom()}});
        }
        const TextStyle style{std::min(11.0F, 11.5F * camera_.type_scale()), palette_.link};
        for (const auto& [owner, points] : corners) {
            const Rect plate = bounds_of(points).inset(-std::min(3.0F, camera_.pitch.x * 0.02F));
            canvas_.fill(plate, palette_.tint(palette_.link, 0.13F), 7);
            // The names stand on the outer sides, clear of the norm above.
            const bool left = 2 * owner.first < view_.run.plan().devices;
            if (style.size >= 8)
                canvas_.text(Point{left ? plate.x + 2 : plate.right() - 2, plate.y - style.size * 0.5F},
                             fmt::format("device {}", owner.first + 1), left ? style : style.right());
        }
    }

    void draw_edge(std::size_t from, std::size_t to) {
        const FlowBox& source = layout_.boxes[from];
        const FlowBox& target = layout_.boxes[to];
        const Rect a = rects_[from];
        const Rect b = rects_[to];
        if (a.y > canvas_.clip().bottom() || b.bottom() < canvas_.clip().y) return;
        if (source.on_stream && target.on_stream) {
            const float width = std::min(8.0F, 7 * camera_.type_scale());
            canvas_.fill({a.centre().x - width / 2, a.bottom(), width, b.y - a.bottom()},
                         palette_.tint(palette_.stream, reached(to) ? 0.4F : 0.14F));
            return;
        }
        const Role role = view_.graph()[(target.on_stream ? source : target).members.back()].role;
        const Colour colour = reached(to) ? palette_.role(role) : palette_.rule;
        std::vector<Point> path = target.plus_above > 0 ? path_to_plus(a, pluses_[to]) : path_to_box(from, to);
        if (source.group == &flow_group::qkv && target.group == &flow_group::mix && source.lane < 2 &&
            !view_.run.spec().has_latent()) {
            canvas_.text(
                Point{path[path.size() / 2].x - 3, (a.bottom() + b.y) / 2}, "V",
                TextStyle{11 * camera_.type_scale(), reached(to) ? colour : palette_.faint_ink}.bold().right());
        }
        if (view_.focus.mirror) std::ranges::reverse(path);
        const Point tip = path.back();
        const Point before = *std::find_if(path.rbegin() + 1, path.rend() - 1,
                                           [&](Point at) { return std::hypot(at.x - tip.x, at.y - tip.y) > 0.01F; });
        canvas_.line(std::move(path), colour, 1.6F);
        canvas_.arrow_head(before, tip, colour, std::min(6.0F, camera_.pitch.y * 0.13F));
    }

    std::vector<Point> path_to_plus(Rect from, Point plus) const {
        const Point end{plus.x + plus_radius(), plus.y};
        if (plus.y < from.bottom()) return {{from.x, from.centre().y}, end};
        const float x = from.centre().x;
        const float bend = std::min(plus.y - from.bottom(), 14.0F);
        std::vector<Point> path{{x, from.bottom()}, {x, plus.y - bend}};
        curve_to(path, {x, plus.y}, {x - bend, plus.y});
        path.push_back(end);
        return path;
    }

    std::vector<Point> path_to_box(std::size_t from, std::size_t to) const {
        const Rect a = rects_[from];
        const Rect b = rects_[to];
        if (b.y < a.bottom()) return {{a.right(), a.centre().y}, {b.x, b.centre().y}};

        const bool blocked = std::any_of(rects_.begin(), rects_.end(), [&](const Rect& other) {
            return other.y > a.bottom() && other.bottom() < b.y && other.x < a.centre().x &&
                   a.centre().x < other.right();
        });
        if (blocked && std::abs(a.x - b.x) < 1) {
            const float out = a.x - (camera_.pitch.x - a.w) * (layout_.boxes[from].lane < 2 ? 1.3F : 0.8F);
            std::vector<Point> path{{a.x, a.centre().y}};
            curve_to(path, {out, a.centre().y}, {out, a.bottom()});
            path.push_back({out, b.y});
            curve_to(path, {out, b.centre().y}, {b.x, b.centre().y});
            return path;
        }
        const Point end{b.centre().x, b.y};
        if (layout_.boxes[from].on_stream) {
            std::vector<Point> path{{a.right(), a.centre().y}, {std::max(a.right(), end.x - 14), a.centre().y}};
            curve_to(path, {end.x, a.centre().y}, {end.x, std::min(a.centre().y + 14, end.y - 1)});
            path.push_back(end);
            return path;
        }
        // Straight down, then across in the gap between two rows.
        const float gap = camera_.pitch.y - a.h;
        const float level = (blocked ? a.bottom() + gap : b.y) - gap * 0.62F;
        const float side = std::clamp(end.x - a.centre().x, -gap, gap) / 2;
        std::vector<Point> path{{a.centre().x, a.bottom()}, {a.centre().x, level - gap * 0.3F}};
        curve_to(path, {a.centre().x, level}, {a.centre().x + side, level});
        path.push_back({end.x - side, level});
        curve_to(path, {end.x, level}, {end.x, level + gap * 0.3F});
        path.push_back(end);
        return path;
    }

    void draw_plus(std::size_t box) {
        const Point at = pluses_[box];
        const float radius = plus_radius();
        const Colour colour = reached(box) ? palette_.stream : palette_.faint_ink;
        const Rect disc{at.x - radius, at.y - radius, 2 * radius, 2 * radius};
        canvas_.fill(disc, palette_.card, radius);
        canvas_.outline(disc, colour, holds_cursor(view_, layout_.boxes[box]) ? 2.6F : 1.4F, radius);
        canvas_.line({{at.x - radius / 2, at.y}, {at.x + radius / 2, at.y}}, colour, 1.8F);
        canvas_.line({{at.x, at.y - radius / 2}, {at.x, at.y + radius / 2}}, colour, 1.8F);
        if (canvas_.shows(disc)) canvas_.hit(disc, hit_for(layout_.boxes[box].members.front()));
    }

    Hit hit_for(NodeId step) const {
        const NodeId shown = shown_for(view_, step);
        return {move_to_node(view_, shown), sentence_of(view_.run, shown)};
    }

    /// Where the loop edge meets the stream: a box's side or, past the layers that are not drawn, a dotted end.
    Point loop_anchor(std::size_t box, bool more, float direction) {
        const Rect rect = rects_[box];
        if (!more) return {rect.x, rect.centre().y};
        const Point end{rect.centre().x, rect.centre().y + direction * camera_.pitch.y * 0.85F};
        canvas_.dashed({end.x, rect.centre().y + direction * rect.h / 2}, end, palette_.faint_ink, 3);
        canvas_.text(Point{end.x + 10, end.y - direction * 3}, direction < 0 ? "earlier layers" : "later layers",
                     canvas_.tick());
        return {end.x - 4, end.y};
    }

    void draw_loop() {
        const Point start = loop_anchor(layout_.loop_end, layout_.more_below, 1);
        const Point end = loop_anchor(layout_.loop_start, layout_.more_above, -1);
        const float x = camera_.at({(extent_of(layout_).x - 0.48F) / 2, 0}).x;
        std::vector<Point> path{start, {x + 12, start.y}};
        curve_to(path, {x, start.y}, {x, start.y - 12});
        path.push_back({x, end.y + 12});
        curve_to(path, {x, end.y}, {x + 12, end.y});
        path.push_back(end);
        canvas_.line(std::move(path), palette_.stream, 1.6F);
        const Point tip = view_.focus.mirror ? start : end;
        canvas_.arrow_head({x, tip.y}, tip, palette_.stream);

        const float top = std::max(end.y, camera_.area.y);
        const float middle = top + (std::min(start.y, camera_.area.bottom()) - top) * 0.27F;
        const Index loops = view_.run.spec().loops;
        draw_pill({x, middle - 14}, fmt::format("{} ×{}", view_.focus.mirror ? "↓" : "↑", loops), palette_.stream,
                  false, Hit{{}, fmt::format("The loop: the stream goes through the same weights {} times.", loops)});
        if (layout_.loop_norm == no_node) return;
        draw_pill({x, middle + 14}, "norm", palette_.norm, layout_.loop_norm == cursor_in_flow(view_),
                  hit_for(layout_.loop_norm));
    }

    void draw_pill(Point centre, std::string_view text, Colour colour, bool current, Hit hit) {
        const TextStyle style = TextStyle{11.5F * std::min(1.0F, camera_.type_scale() * 1.1F), colour}.bold().centred();
        const float width = canvas_.width(text, style) + 11;
        const Rect pill{centre.x - width / 2, centre.y - 10, width, 20};
        canvas_.fill(pill, current ? palette_.tint(colour) : palette_.card, 10);
        canvas_.outline(pill, colour, current ? 2.6F : 1, 10);
        canvas_.text(centre, text, style);
        canvas_.hit(pill, std::move(hit));
    }

    Canvas& canvas_;
    const Palette& palette_ = canvas_.palette;
    const View& view_;
    const FlowLayout& layout_;
    const FlowCamera& camera_;
    Fold fold_;
    std::vector<Rect> rects_;
    std::vector<Point> pluses_;
};

}  // namespace

void paint_flow(Canvas& canvas, const View& view, const FlowLayout& layout, const FlowCamera& camera, Fold fold) {
    FlowPainter(canvas, view, layout, camera, fold).paint();
}

}  // namespace blockscope
