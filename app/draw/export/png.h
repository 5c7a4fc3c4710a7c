#pragma once

#include <span>
#include <string>

#include "app/draw/canvas/geometry.h"
#include "engine/base/steps.h"

namespace blockscope {

/// The bytes of a PNG file. The pixels are row by row.
Steps<std::string> to_png(std::span<const Colour> pixels, int columns, int rows);

}  // namespace blockscope
