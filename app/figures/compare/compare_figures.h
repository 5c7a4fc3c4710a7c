#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// One Explore panel for A and for B. B's goes on `b_canvas`, which may be `canvas` itself unless things glide: the two
/// sides have boxes of the same names.
float draw_side_by_side(Canvas& canvas, Canvas& b_canvas, Rect area, const View& view);
float draw_differences(Canvas& canvas, Rect area, const View& view);
float draw_interventions(Canvas& canvas, Rect area, const View& view);

/// The factor, at most 1, that gives a figure this much width in `area`. It only takes back the `scale` setting, so
/// type is never smaller than at a scale of 1.
float reduction_to_fit(const View& view, Rect area, float width);

}  // namespace blockscope
