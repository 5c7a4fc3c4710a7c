#include <fmt/core.h>

#include <utility>

#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/layer_map.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/analyses/sweep_map.h"
#include "app/session/compare/interventions.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/prompts.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Metric metric_after_prompt(const View& view) {
    const Run& plain = untouched(view.run);
    return chosen_metric(view, *plain.remember("likeliest after the prompt",
                                               [&] { return choose_token(plain.inference.logits(0), {}, 0); }));
}

/// The cell whose run is open, if one is.
std::optional<MapCell> open_cell(const View& view, const SweepQuestion& question, const SweepMap& swept) {
    const Setup& setup = view.run.request.setup;
    const std::vector<std::string>& names = question.source.empty() ? setup.plan.mute : setup.patches;
    for (Index block = 0; names.size() == 1 && block < swept.blocks; ++block) {
        for (Index column = 0; column < swept.columns; ++column) {
            if (names.front() == site_name(setup.spec, {question.kind, block, column})) return MapCell{block, column};
        }
    }
    return std::nullopt;
}

LayerMap map_of_sweep(const View& view, const SweepQuestion& question, const SweepMap& swept) {
    const Run& run = view.run;
    const bool of_heads = question.kind == Site::Kind::Head;
    LayerMap map{.columns = of_heads ? head_columns(run.spec()) : std::vector<std::string>{},
                 .across = of_heads ? "head" : "token",
                 .legend = "change in the preference",
                 .marked = open_cell(view, question, swept)};
    for (Index position = 0; !of_heads && position < swept.columns; ++position)
        map.columns.push_back(run.token_at(position));
    for (const double value : swept.values) map.values.push_back(static_cast<float>(value - swept.ends.front().metric));
    map.name_of = [&run, of_heads](MapCell cell) {
        if (of_heads) return head_label(run, {cell.block, cell.column});
        return fmt::format("token {} ({}) entering {}", cell.column + 1, run.token_at(cell.column),
                           block_label(run, cell.block));
    };
    map.hit = [view, question, swept, name_of = map.name_of, marked = map.marked](MapCell cell) {
        const Index at = cell.block * swept.columns + cell.column;
        const bool is_open = marked == cell;
        const std::string result = at < std::ssize(swept.values) ? fmt::format("the preference goes from {} to {}.",
                                                                               number_text(swept.ends.front().metric),
                                                                               number_text(swept.values[at]))
                                                                 : "not run yet.";
        return Hit{
            is_open ? clear_interventions() : open_site(view, question, {question.kind, cell.block, cell.column}),
            fmt::format("With {} {}: {}\nClick to {}.", name_of(cell), question.source.empty() ? "muted" : "patched",
                        result, is_open ? "go back to the untouched run" : "open that run in every panel")};
    };
    return map;
}

std::string sweep_finding(const View& view, const SweepQuestion& question, const SweepMap& swept, const LayerMap& map) {
    const std::optional<MapCell> cell = map.marked ? map.marked : largest_cell(map);
    if (!swept.is_whole() || !cell) {
        return fmt::format("{} {} of {}.", view.scene.get(setting::sweeping) ? "Sweeping:" : "Stopped after",
                           grouped(std::ssize(swept.values)), counted(swept.blocks * swept.columns, "run"));
    }
    return fmt::format("{} {} {} takes the preference for {} from {} to {}.",
                       map.marked ? "Open now:" : "The largest effect:",
                       question.source.empty() ? "muting" : "patching", map.name_of(*cell),
                       quoted_word(view.run, question.metric.answer), fixed_text(swept.ends.front().metric, 2, true),
                       fixed_text(swept.values[cell->block * swept.columns + cell->column], 2, true));
}

float draw_sweep(Canvas& canvas, Rect area, const View& view, const SweepQuestion& question, const SweepMap& swept) {
    if (swept.ends.empty() || !swept.problem.empty()) return draw_missing(canvas, area, swept.problem);
    canvas.drawing.is_unfinished = !swept.is_whole() && view.scene.get(setting::sweeping);
    const LayerMap map = map_of_sweep(view, question, swept);
    const std::string_view change = question.source.empty()             ? "one head's output set to zero"
                                    : question.kind == Site::Kind::Head ? "one head's output taken from the source"
                                                                        : "one token's stream taken from the source";
    cut_caption(canvas, area, sweep_finding(view, question, swept, map),
                fmt::format("The preference is {}. Each cell runs the untouched model again, with {}.",
                            metric_text(view.run, question.metric), change));
    return draw_layer_map(canvas, area, view, map);
}

float draw_ablation(Canvas& canvas, Rect area, const View& view) {
    const SweepQuestion question{Site::Kind::Head, metric_after_prompt(view)};
    const SweepMap swept = sweep_map(view, question);
    std::vector<ChipGroup> groups = metric_chips(view, question.metric, std::ssize(view.run.request.prompt) - 1);
    groups.push_back(sweep_chips(view, swept.is_whole()));
    cut_chip_groups(canvas, area, groups);
    return draw_sweep(canvas, area, view, question, swept);
}

/// One above the other, token by token, with those that differ marked. A long stretch that they share is left out.
void cut_both_prompts(Canvas& canvas, Rect& area, const View& view, const SweepQuestion& question,
                      const SweepMap& swept) {
    const Run& run = view.run;
    const std::array<std::span<const Index>, 2> prompts{run.request.prompt, question.source};
    const TextStyle style = canvas.body().centred();
    Rect rows = area.cut_top(48, 8);
    const auto row_of = [](Rect both, std::size_t side) {
        return Rect{both.x, both.y + 25 * static_cast<float>(side), both.w, 23};
    };
    const Rect names = rows.cut_left(56);
    const Rect answers = rows.cut_right(std::min(rows.w * 0.3F, 170.0F), 8);
    const auto width_at = [&](std::size_t at) {
        return std::max(canvas.width(run.word(prompts[0][at]), style.bold()),
                        canvas.width(run.word(prompts[1][at]), style.bold())) +
               10;
    };
    float whole = 0;
    for (std::size_t at = 0; at < prompts[0].size() && whole <= rows.w; ++at) whole += width_at(at) + 2;
    const bool fits = whole <= rows.w;
    const auto differs = [&](std::size_t at) { return at < prompts[0].size() && prompts[0][at] != prompts[1][at]; };
    bool skipping = false;
    for (std::size_t at = 0; at < prompts[0].size() && rows.w >= 16; ++at) {
        const bool wanted = fits || differs(at - 1) || differs(at) || differs(at + 1) || at + 2 >= prompts[0].size();
        const bool shown = wanted && (fits || width_at(at) + 18 <= rows.w);
        if (std::exchange(skipping, !shown) && !shown) continue;
        const Rect boxes = rows.cut_left(shown ? width_at(at) : 14, 2);
        for (std::size_t side = 0; side < prompts.size(); ++side) {
            const bool marked = shown && differs(at);
            if (shown) canvas.fill(row_of(boxes, side), marked ? canvas.palette.ink : canvas.palette.well, 4);
            canvas.text(row_of(boxes, side), shown ? run.word(prompts.at(side)[at]) : "…",
                        marked ? style.bold().in(canvas.palette.card) : style);
        }
    }
    for (std::size_t side = 0; side < prompts.size(); ++side) {
        canvas.text(row_of(names, side), side == 0 ? "prompt" : "source", canvas.note());
        if (side >= swept.ends.size()) continue;
        const Rect after = row_of({rows.x + 6, answers.y, answers.right() - rows.x - 6, answers.h}, side);
        canvas.text(after,
                    fmt::format("→ {}   {}", run.word(swept.ends[side].likeliest),
                                fixed_text(swept.ends[side].metric, 2, true)),
                    canvas.body().bold());
        canvas.tip(after, "Its likeliest next token, and " + metric_text(run, question.metric) + ".");
    }
}

float draw_patching(Canvas& canvas, Rect area, const View& view) {
    const SweepOver over = view.scene.get(setting::sweep_over);
    const SweepQuestion question{over == SweepOver::Heads ? Site::Kind::Head : Site::Kind::Stream,
                                 metric_after_prompt(view), source_on_show(view)};
    if (question.source.empty()) {
        cut_caption(canvas, area, "Patching needs a second prompt, which is called the source.",
                    "Change one word so that the answer changes. Pieces of the source's run are then put into the "
                    "prompt's, one at a time, to find those that carry the answer.");
        const Change copy = source_prompt_of(view.run.source().model.vocabulary, view.run.request.prompt);
        cut_chip_rows(canvas, area, "", {{"Start from a copy of the prompt", {copy}}});
        return area.y;
    }
    const SweepMap swept = sweep_map(view, question);
    if (question.source.size() != view.run.request.prompt.size()) return draw_missing(canvas, area, swept.problem);
    cut_both_prompts(canvas, area, view, question, swept);
    std::vector<ChipGroup> groups =
        metric_chips(view, question.metric, std::ssize(question.source) - 1,
                     swept.ends.empty() ? std::nullopt : std::optional(swept.ends.back().likeliest));
    groups.push_back({"Patch", setting_chips(setting::sweep_over, over,
                                             {{SweepOver::Heads, "heads"}, {SweepOver::Stream, "layers and tokens"}})});
    groups.push_back(sweep_chips(view, swept.is_whole()));
    cut_chip_groups(canvas, area, groups);
    return draw_sweep(canvas, area, view, question, swept);
}

}  // namespace

Figure ablation_figure() {
    return {"ablation", "Which heads?",
            "Ablation: mutes each head in turn, and measures what that does to the answer after the prompt.",
            fixed_subtitle("Which heads matter for this answer?"), magnified_figure<draw_ablation>};
}

Figure patching_figure() {
    return {"patching", "Patching",
            "Activation patching: puts pieces of another prompt's run into this one, and measures what each does to "
            "the answer.",
            fixed_subtitle("What carries the difference between two prompts?"), magnified_figure<draw_patching>};
}

}  // namespace blockscope
