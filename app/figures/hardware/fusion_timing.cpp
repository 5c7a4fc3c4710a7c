#include <fmt/core.h>

#include <cmath>

#include "app/draw/text/prose.h"
#include "app/figures/hardware/hardware_figures.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

/// The quartiles as a bar and the median as a dot, on an axis with 1 in its middle and a ratio and its inverse alike.
void draw_ratio_spread(Canvas& canvas, Rect row, const Quartiles& ratio) {
    const double reach = 1.3 * std::max({std::abs(std::log(ratio.low)), std::abs(std::log(ratio.high)), 0.05});
    canvas.text(row.cut_left(76), "fused slower", canvas.tick());
    canvas.text(row.cut_right(72), "fused faster", canvas.tick().right());
    const auto x_of = [&](double value) {
        return row.centre().x + static_cast<float>(std::log(value) / reach) * row.w / 2;
    };
    const float y = row.centre().y;
    canvas.line({{row.x, y}, {row.right(), y}}, canvas.palette.rule);
    canvas.fill({x_of(ratio.low), y - 4, x_of(ratio.high) - x_of(ratio.low), 8}, canvas.palette.faint_ink, 2);
    canvas.line({{x_of(1), y - 7}, {x_of(1), y + 7}}, canvas.palette.ink);
    canvas.dot({x_of(ratio.median), y}, 3.5F, canvas.palette.ink);
    canvas.text(Point{x_of(1), y + 14}, "1", canvas.tick().centred());
    canvas.tip(row, "The dot is the median ratio. Half of the rounds lie in the bar.");
}

}  // namespace

void cut_fusion_timing(Canvas& canvas, Rect& area, const FusionTrial& trial, const FusionTiming& timing) {
    const Quartiles& ratio = timing.ratio;
    const std::string verdict = !timing.clear()    ? "not clear of 1, so it may be noise"
                                : ratio.median > 1 ? "fused is faster here"
                                                   : "fused is slower here";
    cut_paragraph(canvas, area,
                  {{fmt::format("Separate ÷ fused = {:.3f}: {}. ", ratio.median, verdict),
                    canvas.note().in(canvas.palette.ink).bold()},
                   {fmt::format("{} against {}; half of {} rounds gave {:.3f} to {:.3f}. A processor says "
                                "nothing about an accelerator.",
                                format_seconds(timing.separate_seconds.median),
                                format_seconds(timing.fused_seconds.median), trial.rounds, ratio.low, ratio.high),
                    canvas.note()}});
    draw_ratio_spread(canvas, area.cut_top(14, 13), ratio);
}

}  // namespace blockscope
