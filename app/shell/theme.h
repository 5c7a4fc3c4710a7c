#pragma once

#include "app/draw/canvas/palette.h"

struct ImFont;

namespace blockscope {

/// Sets ImGui's colours and sizes. The sizes are in points, and do not depend on the scale.
void apply_theme(const Palette& palette);

/// Builds ImGui's fonts for this many pixels per point, and returns the bold one. Call it between frames.
ImFont* load_widget_fonts(float scale);

}  // namespace blockscope
