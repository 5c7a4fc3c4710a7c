#include <fmt/core.h>

#include <algorithm>

#include "app/draw/text/chips.h"
#include "app/draw/text/prose.h"
#include "app/figures/cost/cost_figures.h"
#include "app/session/settings/cost_settings.h"
#include "engine/base/text.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

void cut_cost_problem(Canvas& canvas, Rect& area, const std::string& problem) {
    cut_paragraph(canvas, area, {{problem, canvas.body().in(canvas.palette.bad)}}, 8);
    const Changes afresh{setting::cost_model.reset(), setting::cost_context.reset(),  setting::cost_loops.reset(),
                         setting::cost_block.reset(), setting::cost_kv_heads.reset(), setting::cost_cache.reset(),
                         setting::cost_set.reset(),   setting::cost_overlay.reset()};
    Rect row = area.cut_top(chip_height);
    cut_chips(canvas, row, {{"Start again", afresh, false, "Costs the open model as it is."}});
}

void cut_costed_name(Canvas& canvas, Rect& area, const Scene& scene, const CostReport& report, bool changed) {
    const Changes reset = changed ? changes_to_reset_cost(scene) : Changes{};
    Rect row = area.cut_top(chip_height);
    if (!reset.empty()) {
        cut_chips(canvas, row, {{"Reset", reset, false, "Takes back the changes made to this model here."}},
                  Align::Right);
    }
    row.cut_left(canvas.text(row, report.model.title, canvas.body().sized(15).bold()), 8);
    if (!reset.empty()) {
        canvas.text(row, "changed" + (scene.has(setting::cost_set) ? ": " + scene.get(setting::cost_set) : ""),
                    canvas.note().in(canvas.palette.warning).bold());
    } else {
        canvas.text(row,
                    report.model.entry != nullptr            ? "from the catalogue"
                    : scene.has(setting::cost_model)         ? "from its shape"
                    : report.query.spec == report.model.spec ? "the open model"
                                                             : "the open model, with its settings changed",
                    canvas.note());
    }
    cut_paragraph(canvas, area, {{shape_text(report.query), canvas.note()}}, 5);
}

/// "unchanged", "was 12 GiB (÷ 4)", or "−229,376" where rounding would hide the change.
std::string cost_difference(CostMeasure measure, Index now, Index before, bool with_factor) {
    if (now == before) return "unchanged";
    const auto larger = static_cast<double>(std::max(now, before));
    const auto smaller = static_cast<double>(std::min(now, before));
    if (larger < 1.01 * smaller)
        return (now > before ? "+" : "−") + grouped(std::max(now, before) - std::min(now, before));
    std::string was = "was " + rounded_cost(measure, static_cast<double>(before));
    if (!with_factor || smaller == 0) return was;
    return fmt::format("{} ({} {})", was, now > before ? "×" : "÷", format_count(larger / smaller));
}

struct CostHeadline {
    CostMeasure measure;
    std::string label;
    std::string unit;
    /// A second figure, where it differs.
    std::string aside;
    std::string tip;
};

std::vector<CostHeadline> cost_headlines(const Cost& cost) {
    const auto cache = static_cast<double>(cost.cache_bytes);
    return {
        {CostMeasure::Parameters, "Parameters", "",
         cost.active_parameters == cost.parameters
             ? ""
             : format_count(static_cast<double>(cost.active_parameters)) + " active",
         "Every stored number, once. M is a million, and B a thousand million."},
        {CostMeasure::Flops, "Decode FLOPs", " a token", "",
         "The matrix products for this one token, with a multiply-add as 2. A GFLOP is a thousand million."},
        {CostMeasure::Cache, "KV cache", " bytes",
         cost.peak_cache_bytes == cost.cache_bytes ? ""
                                                   : "peak " + format_bytes(static_cast<double>(cost.peak_cache_bytes)),
         fmt::format(
             "What the cache holds between tokens: {} in powers of 1,024, which is {} in powers of 1,000.{}",
             format_bytes(cache), format_decimal_bytes(cache),
             cost.peak_cache_bytes == cost.cache_bytes ? "" : " The peak is for a prompt that is read in chunks.")}};
}

void cut_cost_headlines(Canvas& canvas, Rect& area, const ShownCost& shown) {
    const bool changed = shown.report.query != shown.unchanged.query;
    const std::vector<CostHeadline> headlines = cost_headlines(shown.report.cost);
    const float width = (area.w - 12) / 3;
    const bool narrow = width < 260;
    const bool asides = !headlines.front().aside.empty() || !headlines.back().aside.empty();
    Rect row = area.cut_top(64.0F + (narrow && changed ? 15 : 0) + (narrow && asides ? 15 : 0), 6);
    for (const CostHeadline& headline : headlines) {
        const Index amount = formula_for(shown.report.formulas, headline.measure).result;
        const Index before = formula_for(shown.unchanged.formulas, headline.measure).result;
        const Rect card = row.cut_left(width, 6);
        canvas.fill(card, canvas.palette.tint(canvas.palette.stream, 0.07F), 6);
        canvas.hit(card, Hit{{setting::cost_plot.to(headline.measure)}, headline.tip + " Click to plot it."});
        Rect inside = card.inset(narrow ? 7 : 10, 4);
        const Rect top = inside.cut_top(16);
        const Rect middle = inside.cut_top(25);
        const Rect exact = inside.cut_top(15);
        canvas.text(top, headline.label, canvas.note());
        canvas.text(middle, rounded_cost(headline.measure, static_cast<double>(amount)),
                    canvas.body().sized(narrow ? 18 : 21).bold());
        const std::string with_unit = grouped(amount) + headline.unit;
        canvas.text(exact, canvas.width(with_unit, canvas.tick()) < exact.w ? with_unit : grouped(amount),
                    canvas.tick());
        const auto beside = [&](Rect line, const std::string& text, const TextStyle& style) {
            canvas.text(narrow ? inside.cut_top(15) : line, text, narrow ? style : style.right());
        };
        if (changed) {
            beside(top, cost_difference(headline.measure, amount, before, !narrow),
                   canvas.note().bold().in(amount == before ? canvas.palette.soft_ink : canvas.palette.warning));
        }
        if (!headline.aside.empty()) beside(middle, headline.aside, canvas.note());
    }
}

void cut_cost_overview(Canvas& canvas, Rect& area, const View& view, const ShownCost& shown) {
    if (area.w > 780) {
        Rect left = area;
        Rect right = left.cut_right(std::max(290.0F, area.w * 0.38F), 16);
        cut_cost_formulas(canvas, left, shown.report, false);
        cut_cost_parts(canvas, right, shown.report.cost, false);
        area.cut_top(std::max(left.y, right.y) - area.y);
    } else {
        cut_cost_formulas(canvas, area, shown.report, false);
        cut_cost_parts(canvas, area, shown.report.cost, false);
    }
    canvas.fill(area.cut_top(1, 6), canvas.palette.rule);
    cut_cost_plots(canvas, area, view, shown);
}

}  // namespace

float draw_cost(Canvas& canvas, Rect area, const View& view) {
    const auto shown = shown_cost(view);
    if (!shown->problem.empty()) {
        cut_cost_problem(canvas, area, shown->problem);
        return area.y;
    }
    cut_costed_name(canvas, area, view.scene, shown->report, shown->report.query != shown->unchanged.query);
    cut_cost_controls(canvas, area, view.scene, *shown);
    area.cut_top(3);
    cut_cost_headlines(canvas, area, *shown);
    if (!shown->report.notes.empty())
        cut_paragraph(canvas, area, {{joined(shown->report.notes, " "), canvas.note().in(canvas.palette.warning)}});

    const CostView section = view.scene.get(setting::cost_view);
    if (canvas.interactive()) {
        Rect row = area.cut_top(chip_height, 6);
        cut_chips(canvas, row,
                  setting_chips(setting::cost_view, section,
                                {{CostView::Overview, "Overview"},
                                 {CostView::Formulas, "Formulas"},
                                 {CostView::Parts, "Parts"},
                                 {CostView::Plots, "Plots"}}));
        if (row.w > 300 && section != CostView::Plots)
            canvas.text(row, "Point at a symbol, a number or a part to see what it is.", canvas.tick());
    }
    if (section == CostView::Formulas) {
        cut_cost_formulas(canvas, area, shown->report, true);
    } else if (section == CostView::Parts) {
        cut_cost_parts(canvas, area, shown->report.cost, true);
    } else if (section == CostView::Plots) {
        cut_cost_plots(canvas, area, view, *shown);
    } else {
        cut_cost_overview(canvas, area, view, *shown);
    }
    return area.y;
}

}  // namespace blockscope
