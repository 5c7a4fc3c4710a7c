#pragma once

#include "engine/graph/inference.h"

namespace blockscope {

/// The weights of a run with a backward pass, after its update.
Steps<Weights> updated_weights(const Inference& run);

/// The prompt's loss with one stored weight set to `value`. Only what follows from it is computed again.
Steps<double> loss_with_weight(const Inference& run, NodeId weight, Cell cell, float value);

}  // namespace blockscope
