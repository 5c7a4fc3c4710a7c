#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/session/models/library.h"
#include "app/session/settings/setup.h"
#include "app/session/training/snapshots.h"

namespace blockscope {

/// What a model made of its prompt: the probability that it gave each token after the first, and its loss.
struct PromptChances {
    std::vector<float> chances;
    float loss = 0;
};

struct RunWeights {
    FittedWeights fitted;
    /// If the setup takes a step.
    std::optional<PromptChances> before_step;
};

/// Empty for a model that has none.
std::span<const Snapshot> snapshots_of(const NamedModel& source);

/// The model's weights or its snapshot's, fitted to the setup's shape, and after its step if it takes one.
Steps<RunWeights> weights_for(const NamedModel& source, const Setup& setup);

}  // namespace blockscope
