#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/interpret/residual.h"

namespace blockscope {

/// How strongly a model prefers an answer: its logit minus that of another token or, without one, minus the mean logit.
struct Metric {
    Index answer = 0;
    std::optional<Index> against;

    double of(std::span<const float> logits) const;
};

/// What one part of the model adds to a metric directly, through the final norm and the head.
struct Attribution {
    /// Writer::Token stands for the whole embedding, positions included.
    Contribution::Writer writer = Contribution::Writer::Token;
    /// For a head or an FFN: its block, among the call's.
    Index block = -1;
    Index head = -1;
    double value = 0;
};

/// The embedding, each block's heads and FFN, the biases and any edits. They add up to the metric at this row.
Steps<std::vector<Attribution>> attribute(const Inference& run, Index call, Index row, Metric metric);

}  // namespace blockscope
