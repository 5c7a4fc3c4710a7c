#pragma once

#include "app/draw/heatmap/heatmap.h"

namespace blockscope {

// What a run's interventions changed carries a corner mark, ◢, wherever it is drawn.

/// On each changed cell of a heat map or, where the cells are too small, beside each changed row.
void mark_changed_cells(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet);

/// The mark with the word "changed", on the top edge of a box.
void mark_changed_box(Canvas& canvas, Rect box, std::string tip);

/// The mark alone, in the lower right corner.
void mark_changed_corner(Canvas& canvas, Rect box, float size, Colour colour);

/// Draws the key at the right of `row` and takes it off.
void cut_change_key(Canvas& canvas, Rect& row);

}  // namespace blockscope
