#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The likeliest tokens after the chosen one, as bars. After the last token, a click adds one to the prompt.
float draw_next_word(Canvas& canvas, Rect area, const View& view);

/// The same under the text so far, which ends in a gap for the model's word.
float draw_text_and_next_word(Canvas& canvas, Rect area, const View& view);

/// Adds a token to the text so far. Empty if the chosen token is not the last, or the text is complete.
Changes add_word(const View& view, Index token);

}  // namespace blockscope
