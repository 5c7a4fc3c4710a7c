#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

/// Adds the PyTorch page, and File > Export to PyTorch.
void add_pytorch(Contents& contents);

}  // namespace blockscope
