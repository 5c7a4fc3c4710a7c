#pragma once

#include <optional>

#include "app/session/runs/focus.h"

namespace blockscope {

/// One block's attention computed both ways: heads in a loop, and heads as a batch.
struct HeadModeComparison {
    Index loop_steps = 0;
    Index batched_steps = 0;
    /// Between the two concatenated outputs, over all tokens and columns.
    double largest_difference = 0;
};

/// Runs the scene again in the other mode. Nothing if the model is too large to run twice between frames.
std::optional<HeadModeComparison> compare_head_modes(const View& view);
/// Whether that would take no time. If not, the second run is started in the background.
bool head_modes_ready(const View& view);

}  // namespace blockscope
