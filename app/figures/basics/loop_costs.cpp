#include <fmt/format.h>

#include <algorithm>

#include "app/figures/basics/basics_figures.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/session/cost/costing.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"
#include "engine/cost/cost.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

struct CostedDesign {
    std::string name;
    Cost cost;
    bool is_shown_model = false;
};

/// The costed model beside its stack run once, and beside as many separate layers as it runs.
std::vector<CostedDesign> designs_to_compare(const CostReport& report) {
    const Spec& spec = report.query.spec;
    CostQuery once = report.query;
    once.spec.loops = 1;
    CostQuery separate = once;
    separate.spec.layers = checked_product(spec.layers, spec.loops);
    const bool shares = report.cost.cache_bytes != report.cost.peak_cache_bytes;
    return {{counted(spec.layers, "layer") + ", run once", cost_of(once)},
            {fmt::format("looped {} times{}", spec.loops, shares ? ", one cache" : ""), report.cost, true},
            {fmt::format("{} separate layers", separate.spec.layers), cost_of(separate)}};
}

std::string count_in_words(double count) {
    if (count < 1e6) return grouped(static_cast<Index>(count));
    return count < 1e9 ? number_text(count / 1e6, 3) + " million" : number_text(count / 1e9, 3) + " billion";
}

float draw_loop_costs(Canvas& canvas, Rect area, const View& view) {
    const auto shown = shown_cost(view);
    if (!shown->problem.empty()) return draw_missing(canvas, area, shown->problem);
    const CostReport& report = shown->report;
    if (report.query.spec.loops < 2) return draw_missing(canvas, area, "This model has no loop.");
    const auto designs = view.run.results.ask<std::vector<CostedDesign>>(
        nullptr, {"loop costs", costing_key(view.scene)}, [report] { return designs_to_compare(report); });
    if (!designs.current) return draw_missing(canvas, area, designs.problem);

    const float pitch = std::clamp((area.h - 3 * 28) / 9, 17.0F, 28.0F);
    const auto cut_measure = [&](const std::string& title, Index Cost::*measure, std::string (*format)(double)) {
        canvas.text(area.cut_top(20), title, canvas.body().sized(14).bold());
        Index largest = 1;
        for (const CostedDesign& design : *designs.value) largest = std::max(largest, design.cost.*measure);
        for (const CostedDesign& design : *designs.value) {
            const auto amount = static_cast<double>(design.cost.*measure);
            const TextStyle style =
                design.is_shown_model ? canvas.body().bold() : canvas.body().in(canvas.palette.soft_ink);
            Rect row = area.cut_top(pitch).inset(0, 2);
            canvas.text(row.cut_left(184, 6), design.name, style.right());
            const Rect bar = row.cut_left((row.w - 96) * static_cast<float>(amount / static_cast<double>(largest)), 6);
            canvas.fill(bar, design.is_shown_model ? canvas.palette.ink : canvas.palette.faint_ink, 3);
            canvas.text(row, format(amount), style);
        }
        area.cut_top(8);
    };
    cut_measure("Parameters to store", &Cost::parameters, count_in_words);
    cut_measure("Multiplications and additions for one new token", &Cost::decode_flops, count_in_words);
    cut_measure(fmt::format("Memory for the keys and values of {}", counted(report.query.context, "token")),
                &Cost::cache_bytes, format_bytes);
    return area.y - 8;
}

}  // namespace

Figure loop_costs_figure() {
    return {"loop-costs",
            "What a loop costs",
            "The Cost page's model, beside its layers run once and as many separate layers.",
            [](const View& view) { return shown_cost(view)->report.model.title; },
            enlarged_figure<draw_loop_costs, 270>,
            false};
}

}  // namespace blockscope
