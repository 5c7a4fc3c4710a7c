#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// Whether the cursor is on a step that computes this head in the block on show: one head in a loop, all in a batch.
bool head_is_working(const View& view, Index head);

/// Chooses a head, and says which columns it owns.
Hit head_hit(const View& view, Index head);

constexpr float band_height = 18;

/// Marks who owns the `columns` of `grid` with a coloured bar above each run and its range. With fewer `owners` than
/// heads they are KV heads, and each bar shows the heads that read it.
void band_columns(Canvas& canvas, Rect grid, const View& view, Index owners, Index columns);
/// The same down the left of the grid, for the output matrix's rows.
void band_rows(Canvas& canvas, Rect grid, const View& view);
float row_band_width(const Canvas& canvas, const View& view);

}  // namespace blockscope
