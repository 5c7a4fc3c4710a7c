#pragma once

#include "engine/graph/emitter.h"
#include "engine/model/descent.h"

namespace blockscope {

/// Appends to the first call, which must have two tokens or more: the mean cross-entropy of predicting each token from
/// those before it, a gradient for all that this is computed from, and each weight's update.
///
/// A tensor's gradient is named "grad." and its name. If several ops read it, that is the sum of one node for each,
/// "grad.<tensor>.via.<reader>".
void emit_backward(Emitter& emit, const Descent& descent);

}  // namespace blockscope
