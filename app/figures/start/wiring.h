#pragma once

#include <string>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The blocks along the stream, with the guess after each and the model's size, cost and accuracy. While the cursor is
/// inside the model, the chosen token stands there on the stream.
float draw_wiring(Canvas& canvas, Rect area, const View& view);

/// What this wiring does or, while the cursor is inside the model, what has just happened to the chosen token.
std::string wiring_sentence(const View& view);

}  // namespace blockscope
