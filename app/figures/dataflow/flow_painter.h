#pragma once

#include "app/figures/dataflow/flow_camera.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

/// Draws the dataflow's devices, edges, loop and boxes where the camera puts them.
void paint_flow(Canvas& canvas, const View& view, const FlowLayout& layout, const FlowCamera& camera, Fold fold);

}  // namespace blockscope
