#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

std::unique_ptr<Panel> marking_panel();

}  // namespace blockscope
