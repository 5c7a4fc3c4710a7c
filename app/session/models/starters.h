#pragma once

#include <vector>

#include "app/session/models/library.h"

namespace blockscope {

/// The untrained models, whose weights come from the seed.
std::vector<NamedModel> starter_models();

}  // namespace blockscope
