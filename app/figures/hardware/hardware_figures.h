#pragma once

#include <functional>

#include "app/draw/canvas/canvas.h"
#include "app/session/hardware/measurements.h"
#include "app/session/runs/focus.h"

/// Each draws as Figure::draw does.
namespace blockscope {

/// `draw_timing`, if there is one, fills the room that is kept for the timing and returns the y at which it ended.
float draw_fusion(Canvas& canvas, Rect area, const View& view, const std::function<float(Rect)>& draw_timing);
/// Sets a finished timing at the top of `area`, and takes it off.
void cut_fusion_timing(Canvas& canvas, Rect& area, const FusionTrial& trial, const FusionTiming& timing);

float draw_devices(Canvas& canvas, Rect area, const View& view);

float draw_port(Canvas& canvas, Rect area, const View& view);
/// Sets the real families' column orders at the top of `area`, and takes them off.
void cut_family_orders(Canvas& canvas, Rect& area, const Model& open);
/// The open checkpoint's own order; nothing if its family stores Q, K and V apart.
void cut_stored_order(Canvas& canvas, Rect& area, const Model& open);

float draw_schedule(Canvas& canvas, Rect area, const View& view);

}  // namespace blockscope
