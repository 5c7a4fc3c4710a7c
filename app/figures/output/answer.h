#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// Three cups in this order, such as "BAC", as tall as `area`. Returns the width taken.
float draw_cups(Canvas& canvas, Rect area, std::string_view order);

/// One token as an answer: the cups themselves for the cup shuffle, and otherwise its name. Returns the width taken.
float draw_answer(Canvas& canvas, Rect area, const Run& run, Index token);

/// The model's answer after a position beside the right one, with the verdict. Greyed until the cursor has reached it.
void draw_verdict(Canvas& canvas, Rect area, const View& view, Index position);

/// Whether the cursor has reached the model's answer after this position.
bool answer_reached(const View& view, Index position);

}  // namespace blockscope
