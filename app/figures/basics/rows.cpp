#include <fmt/format.h>

#include <algorithm>

#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/prose.h"
#include "app/figures/basics/basics_figures.h"
#include "app/figures/basics/number_rows.h"
#include "app/figures/common/enlarged.h"
#include "app/session/runs/narration.h"

namespace blockscope {
namespace {

float draw_token_rows(Canvas& canvas, Rect area, const View& view) {
    const NodeId node = view.focus.cursor;
    const Shape& shape = view.cursor().shape;
    cut_paragraph(
        canvas, area,
        {{fmt::format("{}: {}", title_of(view.run, node), shape_text(shape, true)), canvas.body().sized(15).bold()}},
        10);
    constexpr float label = 90;
    constexpr float pitch = 32;
    const bool prints = shape.rows.axis == Axis::Token && shape.planes.size == 1 && shape.columns.size <= 8 &&
                        pitch * static_cast<float>(shape.rows.size) <= area.h;
    if (!prints) {
        area.h = std::max(area.h, 120.0F);
        draw_matrix(canvas, area, view, focused_sheet(view, node), "");
        return area.bottom();
    }
    for (Index row = 0; row < shape.rows.size; ++row) {
        Rect line = area.cut_top(pitch - 4, 4);
        canvas.text(line.cut_left(label, 10), view.run.token_at(shape.rows.first + row),
                    canvas.body().sized(15).right());
        draw_number_row(canvas, line, view, {node}, row, canvas.palette.of(view.cursor()));
    }
    return area.y;
}

}  // namespace

Figure rows_figure() {
    return {"rows", "One row for each token", "The tensor that the cursor is on, by itself.",
            [](const View& view) { return view.cursor().name; }, enlarged_figure<draw_token_rows>};
}

}  // namespace blockscope
