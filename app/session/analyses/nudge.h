#pragma once

#include <vector>

#include "app/session/runs/focus.h"

namespace blockscope {

/// A nudge is a whole number of tenths of the reach, up to this many either way.
constexpr Index max_nudge_tenths = 10;

/// 1, or a smaller power of ten for a weight whose loss is so steep that this would step over the bend.
double nudge_reach(const Run& run, const CellRef& weight);

/// The stored weight that the inspector has come to, itself or by its gradient or update; or else the one with the
/// largest gradient. The run must have a backward pass.
CellRef weight_to_nudge(const View& view);

/// The prompt's loss with that weight moved by each nudge, from the lowest.
Finding<std::vector<double>> nudged_losses(const View& view, const CellRef& weight);

}  // namespace blockscope
