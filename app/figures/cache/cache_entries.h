#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The cache's real entries at the cursor: tokens across; passes, layers, K or V, and heads down. Returns where it
/// ended. With `must_fit`, only the layers around the cursor are drawn if not all have room.
float draw_cache_entries(Canvas& canvas, Rect area, const View& view, bool must_fit);

}  // namespace blockscope
