#include <fmt/core.h>

#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/layer_map.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"

namespace blockscope {
namespace {

/// Where the figure has the page to itself, the head's own picture takes its place.
Hit open_head(const View& view, MapCell cell, const std::string& about) {
    Changes changes = choose_head({cell.block, cell.column});
    changes.push_back(setting::attention_of.reset());
    if (view.scene.is(setting::maximised, "all-heads"))
        changes.insert(changes.end(),
                       {setting::maximised.to("attention"), setting::attention_view.to(AttentionView::Matrix)});
    return {changes, fmt::format("{}{}\nClick to choose it.", head_label(view.run, {cell.block, cell.column}), about)};
}

/// A pixel for each pair of tokens or, of a long prompt, for each square of them, which shows its largest weight.
void draw_thumbnail(Canvas& canvas, Rect box, const View& view, PlaneRef pattern) {
    const TensorView& values = view.run.trace()[pattern.node];
    const Index tokens = values.shape.rows.size;
    const Index side = std::min<Index>(tokens, std::clamp<Index>(static_cast<Index>(box.h / 2), 1, 32));
    const auto pixels = view.run.remember(fmt::format("thumbnails {} {}", pattern.node, side), [&] {
        std::vector<float> largest(values.shape.planes.size * side * side);
        for (Index row = 0; row < values.shape.all_rows(); ++row) {
            float* const line = &largest[(row / tokens * side + row % tokens * side / tokens) * side];
            for (Index key = 0; key <= row % tokens; ++key)
                line[key * side / tokens] = std::max(line[key * side / tokens], values.row(row)[key]);
        }
        return largest;
    });
    std::vector<Colour> colours(side * side, canvas.palette.card);
    for (Index at = 0; at < side * side; ++at) {
        if (at % side <= at / side) colours[at] = canvas.palette.value((*pixels)[pattern.plane * side * side + at]);
    }
    canvas.image(box, static_cast<int>(side), static_cast<int>(side), std::move(colours));
    canvas.outline(box, canvas.palette.rule);
}

float draw_head_thumbnails(Canvas& canvas, Rect area, const View& view) {
    const Spec& spec = view.run.spec();
    const Index blocks = spec.executed_layers();
    cut_caption(canvas, area, "Each small picture is one head's attention on the prompt.",
                "Tokens that look run down, and those looked at run across. A line just under the diagonal is a head "
                "that looks at the previous token.");
    const float labels = block_label_width(canvas, view.run);
    const float pitch = std::clamp((area.h - 40) / static_cast<float>(blocks), 22.0F, 150.0F);
    area.w = std::min(area.w, labels + std::max(pitch * 1.15F, 64.0F) * static_cast<float>(spec.heads));
    Rect head{area.x + labels, area.y, area.w - labels, area.h};
    cut_column_labels(canvas, head, head_columns(spec));
    canvas.text(Rect{area.x, head.y - 17, labels - 6, 14}, "head", canvas.tick().right());
    Rect grid{area.x, head.y, area.w, pitch * static_cast<float>(blocks)};
    cut_block_labels(canvas, grid, view.run);
    for (Index block = 0; block < blocks; ++block) {
        for (Index number = 0; number < spec.heads; ++number) {
            const Rect box = cell_rect(grid, blocks, spec.heads, {block, 1}, {number, 1}).inset(pitch > 60 ? 4 : 1.5F);
            if (box.w < 2 || !canvas.shows(box)) continue;
            draw_thumbnail(canvas, box, view, view.graph().calls.front().blocks[block].heads[number].pattern);
            canvas.hit(box, [view, block, number](Point /*at*/) { return open_head(view, {block, number}, ""); });
        }
    }
    Rect foot{area.x, grid.bottom() + 4, area.w, 16};
    cut_legend(canvas, foot, 1, false);
    canvas.text(foot, "share of attention", canvas.tick().right());
    return foot.bottom();
}

float draw_head_ranking(Canvas& canvas, Rect area, const View& view, HeadHabit habit) {
    constexpr std::array<std::string_view, 3> places{"the token before", "earlier copies of the same token",
                                                     "the token that followed an earlier copy"};
    const Finding<HeadScores> scores = head_scores(view);
    if (!scores.current) return draw_missing(canvas, area, scores.problem);
    const std::string_view place = places.at(static_cast<std::size_t>(habit));
    LayerMap map{.columns = head_columns(view.run.spec()),
                 .values = scores.value->at(static_cast<std::size_t>(habit)),
                 .are_shares = true,
                 .across = "head",
                 .legend = "mean share of attention",
                 .name_of = [&](MapCell cell) {
                     return head_label(view.run, {cell.block, cell.column});
                 }};
    const std::optional<MapCell> best = largest_cell(map);
    if (!best) {
        return draw_missing(canvas, area,
                            habit == HeadHabit::Previous
                                ? "This needs a prompt of two tokens or more."
                                : "No token comes twice in this prompt, so there is nothing to measure.");
    }
    const auto score_of = [values = map.values, heads = view.run.spec().heads](MapCell cell) {
        return values[cell.block * heads + cell.column];
    };
    map.hit = [view, score_of](MapCell cell) { return open_head(view, cell, ": " + number_text(score_of(cell), 3)); };
    cut_caption(
        canvas, area,
        fmt::format("The most that a head gives to {} is {}, in {}.", place, percent_text(score_of(*best)),
                    map.name_of(*best)),
        view.scene.is(setting::head_probe, HeadProbe::Prompt)
            ? "Measured on the prompt, over the tokens that have such a place to look."
            : fmt::format(
                  "Measured on {} texts of {} random tokens, each said twice. A head may act otherwise on real text.",
                  probe_texts, head_probe_period(view.run)));
    return draw_layer_map(canvas, area, view, map);
}

float draw_all_heads(Canvas& canvas, Rect area, const View& view) {
    const HeadOrder order = view.scene.get(setting::head_order);
    std::vector<ChipGroup> groups{{"Sort by", setting_chips(setting::head_order, order,
                                                            {{HeadOrder::Layer, "layer"},
                                                             {HeadOrder::Previous, "previous token"},
                                                             {HeadOrder::Duplicate, "duplicate token"},
                                                             {HeadOrder::Induction, "induction"}})}};
    if (order != HeadOrder::Layer) {
        groups.push_back(
            {"measured on", setting_chips(setting::head_probe, view.scene.get(setting::head_probe),
                                          {{HeadProbe::Random, "random tokens"}, {HeadProbe::Prompt, "the prompt"}})});
    }
    cut_chip_groups(canvas, area, groups);
    if (order == HeadOrder::Layer) return draw_head_thumbnails(canvas, area, view);
    return draw_head_ranking(canvas, area, view, static_cast<HeadHabit>(static_cast<int>(order) - 1));
}

}  // namespace

Figure all_heads_figure() {
    return {"all-heads", "All heads", "Every head at a glance, or ranked by what it is measured to do.",
            fixed_subtitle("What does each head do?"), magnified_figure<draw_all_heads>};
}

}  // namespace blockscope
