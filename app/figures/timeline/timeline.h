#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// Every step of the run as a tick in its role's colour, over the names of the calls or passes.
void draw_timeline(Canvas& canvas, Rect area, const View& view);

/// The step under this x.
Index timeline_step_at(Rect area, const View& view, float x);

}  // namespace blockscope
