#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/figures/basics/basics_figures.h"
#include "app/figures/basics/number_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/session/runs/narration.h"

namespace blockscope {
namespace {

/// Two columns as an arrow that reaches the rim.
void draw_dial_arrow(Canvas& canvas, Point centre, float radius, float angle, Colour colour, float stroke) {
    const auto at = [&](float reach) {
        return Point{centre.x + reach * std::cos(angle), centre.y - reach * std::sin(angle)};
    };
    canvas.line({centre, at(radius - 5)}, colour, stroke);
    canvas.arrow_head(centre, at(radius), colour, 7);
}

void draw_dial(Canvas& canvas, Rect box, const View& view, CellRef turned, Index partner) {
    const auto angle_in = [&](NodeId node) {
        return std::atan2(view.value({node, {turned.cell.plane, turned.cell.row, partner}}),
                          view.value({node, turned.cell}));
    };
    const float before = angle_in(view.graph()[turned.node].inputs[0]);
    const float after = angle_in(turned.node);
    const Rect label = box.cut_bottom(16);
    const float radius = std::min(box.w, box.h) / 2 - 3;
    const Point centre = box.centre();
    canvas.outline({centre.x - radius, centre.y - radius, 2 * radius, 2 * radius}, canvas.palette.rule, 1, radius);
    if (!std::isfinite(before + after)) return;
    draw_dial_arrow(canvas, centre, radius, before, canvas.palette.faint_ink, 1.5F);
    if (!view.reached(turned.node)) return;
    draw_dial_arrow(canvas, centre, radius, after, canvas.palette.attention, 2.2F);
    const long degrees = (std::lround((after - before) * 180 / std::numbers::pi_v<float>) + 720) % 360;
    canvas.text(label, fmt::format("{}°", degrees), canvas.note().in(canvas.palette.attention).centred());
    canvas.hit(
        box, Hit{select_cell(view, turned), fmt::format("Turned {}° to the left, not counting whole turns.", degrees)});
}

float draw_rotation(Canvas& canvas, Rect area, const View& view) {
    const Spec spec = view.layer();
    const PlaneRef query = block_of_token(view).heads[view.focus.head].query;
    const Node& node = view.graph()[query.node];
    if (node.part != Part::Rotate)
        return draw_missing(
            canvas, area,
            "This picture needs a model whose whole queries have rotary positions, such as the English one.");
    cut_caption(canvas, area, "Each pair of a query's columns is turned by the token's position.",
                "Grey is the pair's direction before the turn, and blue after it. Keys are turned in the same way.");
    const Index pairs = spec.rotary_width() / 2;
    const Index dials = std::min<Index>(pairs, 3);
    constexpr float label = 64;
    const Index count = std::clamp<Index>(static_cast<Index>((area.w - label) / 50), 1, node.shape.rows.size);
    const Index first = std::clamp<Index>(view.focus.token_row + 1 - count, 0, node.shape.rows.size - count);
    const float width = std::min((area.w - label) / static_cast<float>(count), 80.0F);
    const float height = std::clamp((area.h - 40) / static_cast<float>(dials), 52.0F, width + 18);

    Rect words = area.cut_top(18);
    Rect places = area.cut_top(16, 4);
    words.cut_left(label);
    canvas.text(places.cut_left(label), "position", canvas.note());
    for (Index row = first; row < first + count; ++row) {
        const Index position = node.shape.rows.first + row;
        canvas.text(words.cut_left(width), view.run.token_at(position), canvas.body().sized(12).bold().centred());
        canvas.text(places.cut_left(width), std::to_string(position + 1), canvas.note().centred());
    }
    for (Index pair = 0; pair < dials; ++pair) {
        Rect line = area.cut_top(height);
        canvas.text(line.cut_left(label), fmt::format("pair {}", pair + 1), canvas.note());
        const bool neighbours = spec.positions == Positions::RotaryPairs;
        const Index column = neighbours ? 2 * pair : pair;
        for (Index row = first; row < first + count; ++row)
            draw_dial(canvas, line.cut_left(width), view, {query.node, {query.plane, row, column}},
                      column + (neighbours ? 1 : pairs));
    }
    return area.y;
}

}  // namespace

Figure rotation_figure() {
    return {"rotation", "Rotary positions",
            "How far RoPE turns the first pairs of the chosen head's query, token by token.", block_token_and_head,
            enlarged_figure<draw_rotation, 280>};
}

}  // namespace blockscope
