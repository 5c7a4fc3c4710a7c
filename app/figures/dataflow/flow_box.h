#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/figures/dataflow/flow_layout.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

/// The step of the forward pass that the cursor is at or, in the backward pass, is drawn at.
NodeId cursor_in_flow(const View& view);
/// What is drawn for a step of the forward pass: in the backward pass its gradient, if it has one.
NodeId shown_for(const View& view, NodeId step);

bool holds_cursor(const View& view, const FlowBox& box);

/// One box of the dataflow: its title, shape and thumbnail. `type_scale` sizes the text.
void draw_flow_box(Canvas& canvas, Rect rect, const View& view, const FlowBox& box, Fold fold, float type_scale);

}  // namespace blockscope
