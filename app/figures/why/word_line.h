#pragma once

#include <span>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

struct WordLine {
    /// The box of the last token drawn, and the size of its type.
    Rect last;
    float type_size = 0;
    bool is_whole = true;
};

/// The text on one line, with an arc from the chosen token to each that it looks at. `weights` runs up to the chosen
/// token, and is empty while it is not known. Of a long text, the line keeps the tokens with most weight and those near
/// the chosen one. A click chooses a token.
WordLine draw_word_line(Canvas& canvas, Rect area, const View& view, std::span<const float> weights);

/// The background of a token that gets this share of the attention.
Colour attention_shade(const Palette& palette, float weight);

}  // namespace blockscope
