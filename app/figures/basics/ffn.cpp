#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/draw/chart/chart.h"
#include "app/figures/basics/basics_figures.h"
#include "app/figures/basics/number_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/session/runs/narration.h"
#include "engine/base/text.h"
#include "engine/ops/op.h"

namespace blockscope {
namespace {

/// The model's own activation op, run on evenly spaced numbers.
Series activation_curve(const Op& activation, float reach, Colour colour) {
    constexpr Index points = 81;
    Tensor in(matrix_shape({}, {Axis::Column, points}));
    for (Index i = 0; i < points; ++i) in.values[i] = reach * (2 * static_cast<float>(i) / (points - 1) - 1);
    Tensor out(in.shape);
    activation.forward(std::array{in.view()}, out.mutable_view());
    Series curve{"", colour};
    for (Index i = 0; i < points; ++i) curve.points.push_back({in.values[i], out.values[i]});
    return curve;
}

/// With a dot for each of the token's numbers, once they have been through it.
void draw_activation(Canvas& canvas, Rect area, const View& view, NodeId bent) {
    constexpr Index max_dots = 512;
    const Node& node = view.graph()[bent];
    const Index row = view.focus.token_row;
    Series dots{.colour = canvas.palette.ink, .stroke = 0, .dots = true, .name = "one number of the row"};
    float reach = 1;
    for (Index column = 0; column < std::min(node.shape.columns.size, max_dots); ++column) {
        const float before = view.value({node.inputs[0], {0, row, column}});
        const float after = view.value({bent, {0, row, column}});
        if (!std::isfinite(before) || !std::isfinite(after)) continue;
        reach = std::max(reach, std::ceil(std::abs(before)));
        if (view.reached(bent)) dots.points.push_back({before, after});
    }
    Chart chart{{"in", -reach, reach}, {"out"}, {activation_curve(*node.op, reach, canvas.palette.ffn), dots}};
    for (const ChartPoint& point : chart.series.front().points) {
        chart.y.min = std::min(chart.y.min, 1.5 * point.y);
        chart.y.max = std::max(chart.y.max, point.y);
    }
    canvas.text(area.cut_top(18, 2), title_of(view.run, bent), canvas.body().in(canvas.palette.ffn).bold());
    draw_chart(canvas, area, chart);
}

float draw_ffn(Canvas& canvas, Rect area, const View& view) {
    const std::optional<NodeId> bent = tensor_of_block(view, "ffn.act");
    const std::optional<NodeId> up = tensor_of_block(view, "ffn.up");
    const std::optional<NodeId> in = tensor_of_block(view, "ffn.in");
    const std::optional<NodeId> gated = tensor_of_block(view, "ffn.gated");
    const NodeId out = block_of_token(view).ffn_out;
    if (!bent || !up || !in || out == no_node || view.graph()[*bent].part != Part::Activation)
        return draw_missing(canvas, area,
                            "This picture is of one whole FFN. This one is split into experts or over devices.");

    const Palette& palette = canvas.palette;
    const float pitch = std::clamp(area.h / (gated ? 6.0F : 4.0F), 42.0F, 66.0F);
    const Rect chart = area.w > 490 ? area.cut_right(std::max(170.0F, area.w - 400), 12) : Rect{};
    const auto cut_row = [&](const std::string& label, NodeId node, Colour colour) {
        Rect slot = area.cut_top(pitch);
        canvas.text(slot.cut_top(16, 2), label, canvas.body().in(colour).bold());
        draw_number_row(canvas, slot.cut_top(std::min(28.0F, slot.h - 4)), view, {node}, view.focus.token_row, colour);
    };
    const std::string wide = grouped(view.graph()[*up].shape.columns.size);
    const std::string bend = title_of(view.run, *bent);
    const std::vector<Index>& ids = view.run.inference.ids();
    const std::string text = ids.size() <= 4 ? " in “" + view.run.source().model.vocabulary.decode(ids) + "”" : "";
    cut_row("It reads the row of " + quoted_token(view) + text, *in, palette.stream);
    if (gated)
        cut_row(fmt::format("Gate: a matrix makes {} numbers", wide), view.graph()[*bent].inputs[0], palette.ffn);
    if (!gated) cut_row(fmt::format("1  Widen: a matrix makes {} numbers", wide), *up, palette.ffn);
    cut_row(fmt::format("{}: {} on each number", gated ? "Bend the gate" : "2  Bend", bend), *bent, palette.ffn);
    if (gated) cut_row(fmt::format("Up: another matrix makes {} numbers", wide), *up, palette.ffn);
    if (gated) cut_row("Multiply those two rows, place by place", *gated, palette.ffn);
    cut_row(fmt::format("{}: a matrix makes {} again", gated ? "Narrow" : "3  Narrow", view.run.spec().width), out,
            palette.ffn);
    if (chart.w > 0)
        draw_activation(canvas, {chart.x, chart.y + pitch, chart.w, std::min(3 * pitch, 200.0F)}, view, *bent);
    return area.y;
}

}  // namespace

Figure ffn_figure() {
    return {"ffn", "Inside the FFN", "The chosen token's row at each stage of one FFN, and its activation function.",
            block_and_token, enlarged_figure<draw_ffn, 250>};
}

}  // namespace blockscope
