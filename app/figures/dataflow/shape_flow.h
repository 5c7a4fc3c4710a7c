#pragma once

#include "app/figures/registry/figure.h"

namespace blockscope {

/// The dataflow of the model that the Cost page counts, with its true shapes and no values.
Figure shape_flow_figure();

}  // namespace blockscope
