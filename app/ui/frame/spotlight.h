#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

/// Draws a panel, and rings each of its boxes and matrices that shows one of the staging's tensors. They are found by
/// what a click on them would select, so a figure needs no code for it.
void draw_with_spotlight(Ui& ui, Panel& panel, Rect area);

void draw_spotlight_ring(Canvas& canvas, Rect around, float radius);

}  // namespace blockscope
