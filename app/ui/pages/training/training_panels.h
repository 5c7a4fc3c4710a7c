#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

std::unique_ptr<Panel> make_train_panel();
std::unique_ptr<Panel> make_experiments_panel();

}  // namespace blockscope
