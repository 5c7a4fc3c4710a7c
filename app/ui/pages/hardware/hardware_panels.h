#pragma once

#include <memory>

#include "app/ui/frame/panel.h"

namespace blockscope {

/// The fusion figure, with the means to time it.
std::unique_ptr<Panel> make_fusion_panel();

}  // namespace blockscope
