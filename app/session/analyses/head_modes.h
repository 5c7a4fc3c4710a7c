#pragma once

#include "app/session/runs/focus.h"

namespace blockscope {

/// One block's attention computed both ways: heads in a loop, and heads as a batch.
struct HeadModeComparison {
    Index loop_steps = 0;
    Index batched_steps = 0;
    /// Between the two concatenated outputs, over all tokens and columns.
    double largest_difference = 0;
};

/// Runs the scene again in the other mode, unless the model is large.
Finding<HeadModeComparison> compare_head_modes(const View& view);

}  // namespace blockscope
