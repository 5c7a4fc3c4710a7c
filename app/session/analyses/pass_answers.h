#pragma once

#include <vector>

#include "app/session/runs/run.h"

namespace blockscope {

/// What a looped model would say if it stopped after one pass.
struct PassAnswer {
    /// The stream as the pass leaves it; for the last pass, the call's probabilities.
    NodeId node = no_node;
    Index token = 0;
    float chance = 0;
    /// The exit gate's node, if the model has one.
    NodeId exit_score = no_node;
};

/// The likeliest token after each pass, at one row of one call.
Steps<std::vector<PassAnswer>> pass_answers(const Run& run, Index call, Index row);

}  // namespace blockscope
