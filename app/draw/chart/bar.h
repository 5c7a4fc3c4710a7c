#pragma once

#include <algorithm>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

/// A quiet track, filled from the left up to `share`.
inline void draw_share_bar(Canvas& canvas, Rect track, double share, Colour colour, float radius = 2) {
    canvas.fill(track, canvas.palette.well, radius);
    canvas.fill(track.cut_left(track.w * static_cast<float>(std::clamp(share, 0.0, 1.0))), colour, radius);
}

}  // namespace blockscope
