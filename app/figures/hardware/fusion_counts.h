#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

constexpr float count_row_height = 19;
constexpr float count_table_height = 8 * count_row_height + 4;

/// One block's norms, matmuls, FLOPs and parameters in each wiring, at the top of `area`.
void draw_count_table(Canvas& canvas, Rect area, const View& view);

}  // namespace blockscope
