#pragma once

#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// Asks the system to back memory that is not yet written with large pages, where it has them. With 4 KiB pages, faults
/// and address look-ups take a good part of the time of a pass through a real model. Each platform supplies it.
void prefer_large_pages(const float* floats, Index count);

/// An empty vector with room for `count` numbers, in large pages if that is many.
std::vector<float> reserved_floats(Index count);

}  // namespace blockscope
