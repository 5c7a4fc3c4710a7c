#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/figures/dataflow/flow_layout.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

bool holds_cursor(const View& view, const FlowBox& box);

/// One box of the dataflow: its title, shape and thumbnail. `type_scale` sizes the text.
void draw_flow_box(Canvas& canvas, Rect rect, const View& view, const FlowBox& box, Fold fold, float type_scale);

}  // namespace blockscope
