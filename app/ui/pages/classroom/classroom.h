#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

/// Adds the Teach page. It uses the course and the progress of the Learn page, so that must be there first.
void add_classroom(Contents& contents);

std::unique_ptr<Panel> marking_panel();

}  // namespace blockscope
