#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/draw/chart/chart.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/learning/learning_figures.h"
#include "app/session/analyses/nudge.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/learning_settings.h"

namespace blockscope {
namespace {

/// The loss against the weight, with the tangent cut off a little outside the curve's range.
Chart nudge_chart(const Palette& palette, const std::vector<double>& losses, double weight, double gradient,
                  double reach, Index chosen) {
    const auto point = [&](Index tenths) {
        return ChartPoint{weight + reach * static_cast<double>(tenths) / 10, losses[tenths + max_nudge_tenths]};
    };
    Series curve{"loss", palette.ink, {}, 2, false, true, 2};
    for (Index tenths = -max_nudge_tenths; tenths <= max_nudge_tenths; ++tenths) curve.points.push_back(point(tenths));
    const double lowest = std::ranges::min(losses);
    const double highest = std::ranges::max(losses);
    const double margin = std::max(0.15 * (highest - lowest), 1e-3);
    const double loss = point(0).y;
    const auto tangent_end = [&](double side) {
        const double room = side * gradient > 0 ? highest + margin - loss : loss - lowest + margin;
        const double along = side * std::min(reach, room / std::abs(gradient));
        return ChartPoint{weight + along, loss + along * gradient};
    };
    return {{.title = "weight", .min = weight - reach, .max = weight + reach},
            {.min = lowest - margin, .max = highest + margin},
            {curve, {"tangent", palette.warning, {tangent_end(-1), tangent_end(1)}, 1.6F, true}},
            {{point(0), "", palette.warning}, {point(chosen), "", palette.ink}}};
}

float draw_nudge(Canvas& canvas, Rect area, const View& view) {
    if (!view.graph().backward) return draw_backward_offer(canvas, area);
    const CellRef weight = weight_to_nudge(view);
    const CellRef gradient{view.graph().backward->gradient_of[weight.node], weight.cell};
    const auto tenths = static_cast<Index>(std::lround(10 * view.scene.get(setting::nudge)));
    const auto nudge_to = [&](Index wanted) {
        return Changes{
            setting::nudge.to(static_cast<double>(std::clamp(wanted, -max_nudge_tenths, max_nudge_tenths)) / 10)};
    };
    Rect row = area.cut_top(chip_height, 2);
    cut_chips(canvas, row,
              {{"−", nudge_to(tenths - 1), false, "Lowers the weight by one dot."},
               {"+", nudge_to(tenths + 1), false, "Raises the weight by one dot."}},
              Align::Right);
    canvas.text(row,
                fmt::format("One weight: {}. Its gradient: {}.", number_text(view.value(weight), 3),
                            number_text(view.value(gradient), 3)),
                canvas.body());
    canvas.hit(row, Hit{select_cell(view, gradient),
                        fmt::format("{}\n{}\nClick for its gradient's arithmetic. Inspect any other weight, or its "
                                    "gradient, to nudge that.",
                                    view.graph()[weight.node].name, cell_text(view.run, weight))});

    const Finding<std::vector<double>> losses = nudged_losses(view, weight);
    if (!losses.current) return draw_missing(canvas, area, losses.problem);
    const std::vector<double>& curve = *losses.value;
    if (!std::isfinite(view.value(gradient)) ||
        !std::ranges::all_of(curve, [](double loss) { return std::isfinite(loss); }))
        return draw_missing(canvas, area, "The loss or its gradient is not a finite number here.");
    const double reach = nudge_reach(view.run, weight);
    const double nudge = reach * static_cast<double>(tenths) / 10;
    cut_paragraph(canvas, area,
                  {{fmt::format("Nudged by {}, the loss changes by {}. The tangent says {}.", number_text(nudge),
                                number_text(curve[tenths + max_nudge_tenths] - curve[max_nudge_tenths], 2),
                                number_text(nudge * view.value(gradient), 2)),
                    canvas.note()}});
    draw_chart(canvas, area.cut_top(std::max(area.h, 100.0F)),
               nudge_chart(canvas.palette, curve, view.value(weight), view.value(gradient), reach, tenths));
    return area.y;
}

}  // namespace

Figure nudge_figure() {
    return {"nudge", "Nudge a weight",
            "The loss against one weight. Each dot is a real run, and the gradient is the slope of the tangent.",
            [](const View& view) { return view.graph().backward ? view.graph()[weight_to_nudge(view).node].name : ""; },
            enlarged_if_plain<draw_nudge, 250>};
}

}  // namespace blockscope
