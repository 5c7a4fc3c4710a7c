#pragma once

#include <vector>

#include "app/draw/canvas/geometry.h"

namespace blockscope {

/// A glyph's pixels, row by row, and where their corner is from the pen on the baseline.
struct GlyphBitmap {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
    /// White with the coverage as alpha, to be tinted with the text's colour, unless it is `coloured` like an emoji.
    std::vector<Colour> pixels;
    bool coloured = false;
};

}  // namespace blockscope
