#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

/// Every head's Q, K and V, or its scores, pattern or output. If not all heads fit, the page with the chosen one.
void draw_heads_at_stage(Canvas& canvas, Rect area, const View& view, HeadsView stage);

/// A row for each head with all its stages. Returns where it ended.
float draw_heads_down(Canvas& canvas, Rect area, const View& view);

}  // namespace blockscope
