#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// Draws pass_answers() for the chosen token at the top of `area`, and takes them off. Nothing for a model with one
/// pass.
void cut_pass_answers(Canvas& canvas, Rect& area, const View& view, bool roomy);

}  // namespace blockscope
