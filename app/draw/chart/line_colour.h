#pragma once

#include <array>

#include "app/draw/canvas/palette.h"

namespace blockscope {

/// For one of several lines that are compared with the one in ink. It is near enough to the ink for a label.
inline Colour compared_line_colour(const Palette& palette, std::size_t place) {
    constexpr std::array<Index, 6> hues{3, 2, 1, 5, 6, 0};
    return blend(palette.head(hues.at(place % hues.size())), palette.ink, 0.22F);
}

}  // namespace blockscope
