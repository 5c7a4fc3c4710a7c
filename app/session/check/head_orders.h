#pragma once

#include <string>
#include <vector>

#include "engine/model/tensor.h"

namespace blockscope {

/// The variants of `head-order` that are worth running: every order of up to five heads, and of more those that a slip
/// in a loop or a reshape gives.
std::vector<std::string> likely_head_orders(Index heads);

/// The variant that puts the nearest of our heads in each of their places. Both are [T, heads · w].
std::string nearest_head_order(const Tensor& theirs, const Tensor& ours, Index heads);

}  // namespace blockscope
