#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

std::unique_ptr<Panel> scene_menu();
std::unique_ptr<Panel> export_menu();

}  // namespace blockscope
