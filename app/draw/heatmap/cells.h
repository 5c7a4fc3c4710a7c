#pragma once

#include <functional>
#include <span>
#include <utility>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

/// The least size of a cell that prints its number.
constexpr Point numbered_cell{29, 13};

/// Where some of the cells of a grid of `rows` × `columns` are.
Rect cell_rect(Rect grid, Index rows, Index columns, Range row, Range column);

/// The same for a single row.
Rect span_of_columns(Rect bar, Range columns, Index total);

/// The column, or the row and the column, nearest to a point.
Index column_under(Rect grid, Index columns, Point at);
std::pair<Index, Index> cell_under(Rect grid, Index rows, Index columns, Point at);

/// A masked score is −∞.
bool is_masked(float value);

/// Fills `values` from these columns of one row.
using RowReader = std::function<void(Index row, std::span<const Index> columns, std::span<float> values)>;

/// Colours a grid of numbers: hatched where masked, and with the numbers where there is room. It reads only the cells
/// in view and, where they are finer than the screen, only a sample.
void draw_cell_rows(Canvas& canvas, Rect grid, Index rows, Index columns, float scale, const RowReader& read);

/// The same from `value(row, column)`.
void draw_cells(Canvas& canvas, Rect grid, Index rows, Index columns, float scale,
                const std::function<float(Index, Index)>& value);

}  // namespace blockscope
