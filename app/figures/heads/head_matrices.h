#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The Q, K and V weights of the block on show with each head's columns banded, and the output matrix with its rows.
void draw_head_weights(Canvas& canvas, Rect area, const View& view);

/// The heads' outputs side by side, their mean or sum if the plan asks for it, and attention's output.
void draw_head_gathering(Canvas& canvas, Rect area, const View& view);

}  // namespace blockscope
