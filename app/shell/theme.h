#pragma once

#include "app/draw/canvas/palette.h"

namespace blockscope {

/// Sets ImGui's colours and sizes. The sizes are in points, and do not depend on the scale.
void apply_theme(const Palette& palette);

}  // namespace blockscope
