#pragma once

#include "engine/base/index.h"

namespace blockscope {

/// How a model is trained: AdamW under a one-cycle schedule, with the gradient clipped.
struct Recipe {
    Index steps = 1000;
    Index batch = 64;
    /// Decides the starting weights and the examples.
    Index seed = 1;

    double peak_rate = 5e-3;
    /// The share of the steps over which the rate rises to its peak.
    double warm_up = 0.1;
    double beta1 = 0.9;
    double beta2 = 0.99;
    /// Applies to matrices and embeddings, not to gains and biases.
    double weight_decay = 0.01;
    /// The greatest length of the whole gradient.
    double clip = 1;
    /// Scales the starting Q, K and position weights. Well under 1, attention starts out even.
    double attention_start = 1;
    /// Scales the starting embeddings.
    double embedding_start = 1;

    bool operator==(const Recipe&) const = default;
};

}  // namespace blockscope
