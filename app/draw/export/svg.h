#pragma once

#include <string>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

/// A stand-alone SVG file of the part of a drawing from the origin to `size`. Text stays text.
std::string to_svg(const Drawing& drawing, Point size, Colour background, const Fonts& fonts);

/// Safe inside an XML or HTML element or attribute. Broken UTF-8 and control characters become U+FFFD.
std::string escape_markup(std::string_view text);

}  // namespace blockscope
