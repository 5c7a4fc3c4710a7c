#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// Parameters, FLOPs and cache for a word and, for a model with a task, its accuracy: large, side by side.
void draw_model_figures(Canvas& canvas, Rect row, const View& view);

}  // namespace blockscope
