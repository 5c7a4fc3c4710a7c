#pragma once

#include "app/figures/registry/figure.h"

namespace blockscope {

/// The scene as PyTorch code, with the cursor's lines lit.
Figure code_figure();

}  // namespace blockscope
