#include "app/draw/heatmap/change_marks.h"

#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/session/compare/comparison.h"

namespace blockscope {
namespace {

constexpr std::string_view changed_word = "changed";

/// A bar beside the changed rows, with the mark at its foot.
void mark_changed_rows(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet) {
    const TensorGap& gap = view.run.with_baseline->forward[sheet.node];
    const Index plane_rows = view.graph()[sheet.node].shape.rows.size;
    const auto differs = [&](Index row) {
        const Cell cell = sheet.at(row, 0).cell;
        return row < sheet.rows && gap.row_differs[cell.plane * plane_rows + cell.row];
    };
    const float pitch = grid.h / static_cast<float>(sheet.rows);
    Rect marked;
    for (Index row = 0; row < sheet.rows; ++row) {
        if (!differs(row)) continue;
        const Index first = row;
        while (differs(row + 1)) ++row;
        marked = {grid.x, grid.y + pitch * first, grid.w, std::max(1.0F, pitch * (row + 1 - first))};
        canvas.fill({grid.right() - 1, marked.y, 1.5F, marked.h}, canvas.palette.ink);
    }
    if (marked.w > 0) mark_changed_corner(canvas, marked, std::min({6.0F, marked.w, marked.h}), canvas.palette.ink);
}

}  // namespace

void mark_changed_corner(Canvas& canvas, Rect box, float size, Colour colour) {
    canvas.polygon(
        {{box.right(), box.bottom() - size}, {box.right(), box.bottom()}, {box.right() - size, box.bottom()}}, colour);
}

void mark_changed_cells(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet) {
    if (!is_changed(view.run, sheet.node)) return;
    const Point cell{grid.w / static_cast<float>(sheet.columns), grid.h / static_cast<float>(sheet.rows)};
    constexpr Index max_marked = 2048;
    if (cell.x < 7 || cell.y < 7 || sheet.rows * sheet.columns > max_marked)
        return mark_changed_rows(canvas, grid, view, sheet);
    const float scale = scale_of(view, sheet.node);
    const float size = std::clamp(std::min(cell.x, cell.y) * 0.35F, 3.5F, 7.0F);
    for (Index row = 0; row < sheet.rows; ++row) {
        for (Index column = 0; column < sheet.columns; ++column) {
            const CellRef ref = sheet.at(row, column);
            if (!value_before(view.run, ref)) continue;
            const Rect box = cell_rect(grid, sheet.rows, sheet.columns, {row, 1}, {column, 1});
            mark_changed_corner(canvas, box.inset(0.5F), size,
                                Palette::ink_on(canvas.palette.value(view.value(ref) / scale)));
        }
    }
}

void mark_changed_box(Canvas& canvas, Rect box, std::string tip) {
    // On a box at the very top of the picture it is lower, so as not to be cut off.
    const float headroom = box.y - canvas.clip().y;
    const bool squeezed = headroom >= 0 && headroom < 7.5F;
    const TextStyle style = TextStyle{squeezed ? 8.5F : 9.5F, canvas.palette.card}.bold();
    const bool worded = box.w >= 130 && box.h >= 28;
    const float width = worded ? canvas.width(changed_word, style) + 19 : 14;
    const Rect pill{box.right() - width - 3,
                    box.y - (squeezed ? std::min(headroom, 5.0F)
                             : worded ? 7.5F
                                      : 5),
                    width, squeezed ? 9.5F : 11.5F};
    canvas.fill(pill, canvas.palette.ink, 4);
    mark_changed_corner(canvas, {pill.x, pill.y, 10.5F, pill.h - 2.5F}, pill.h - 5, canvas.palette.card);
    if (worded) canvas.text(Point{pill.x + 14, pill.centre().y - 0.5F}, changed_word, style);
    canvas.tip(pill, std::move(tip));
}

void cut_change_key(Canvas& canvas, Rect& row) {
    Rect key = row.cut_right(canvas.width(changed_word, canvas.tick()) + 11, 8);
    canvas.tip(key,
               "Marked numbers differ from those of the same run without interventions. Point at one to see what "
               "it was.");
    mark_changed_corner(canvas, key.cut_left(7, 4).inset(0, (key.h - 7) / 2), 7, canvas.palette.ink);
    canvas.text(key, changed_word, canvas.tick());
}

}  // namespace blockscope
