#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// For a deep model, a row of its layers at the top of `area`: a click goes to the cursor's op in that layer.
void cut_layer_strip(Canvas& canvas, Rect& area, const View& view);

}  // namespace blockscope
