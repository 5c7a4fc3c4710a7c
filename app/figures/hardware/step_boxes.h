#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// Goes to the step, and says what it does after `lead`.
Hit step_hit(const View& view, NodeId id, const std::string& lead = "");

/// A step as a box with the first of `texts` that fits: coloured once it has run, and ringed under the cursor.
void draw_step_box(Canvas& canvas, Rect box, const View& view, NodeId id, std::initializer_list<std::string> texts);

/// Steps in a row. Where their names do not fit, neighbours share a box, and each keeps its stretch of it to click.
void draw_step_boxes(Canvas& canvas, Rect strip, const View& view, const std::vector<NodeId>& steps);

}  // namespace blockscope
