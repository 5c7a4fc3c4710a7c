#pragma once

#include "app/ui/frame/ui.h"

namespace blockscope {

/// Paints over everything else in the window, and lets the pointer through.
void paint_overlay(Ui& ui, const char* id, const std::function<void(Canvas&)>& draw);

/// Dims all but a disc round the pointer.
void draw_pointer_spotlight(Ui& ui);

}  // namespace blockscope
