#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/graph/inference.h"

namespace blockscope {

/// One tensor over all of a run's calls, with a row for each token fed. Keys that a token never saw count as masked.
struct WholeTensor {
    Tensor tensor;
    /// Its place in the order in which the model computes.
    NodeId order = no_node;
    bool holds_scores = false;
};

/// The run's heads must be batched on one device. One head's part is named as in a loop: "…attn.head2.scores".
/// Nothing if the run has no tensor of that name.
std::optional<WholeTensor> whole_tensor(const Inference& run, const std::string& name);

/// Its sizes as PyTorch has them, without a batch.
std::vector<Index> pytorch_shape(const Shape& shape);

}  // namespace blockscope
