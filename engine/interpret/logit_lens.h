#pragma once

#include <span>
#include <vector>

#include "engine/graph/trace.h"

namespace blockscope {

/// The logits that the model would give if it stopped with this stream: a call's own final norm and head, run early.
/// [batch, rows, width] → [batch, rows, vocabulary]
Steps<Tensor> logit_lens(const Graph& graph, const Trace& trace, Index call, const TensorView& stream);

/// The same for one row of each of several streams of one call, with one reading of the head's weights:
/// [streams, vocabulary].
Steps<Tensor> logit_lens(const Graph& graph, const Trace& trace, std::span<const NodeId> streams, Index row);

/// The stream as each pass but the last leaves it.
std::vector<NodeId> early_pass_ends(const CallRecord& call);

/// The answer after each pass of a looped model: logits, [batch, tokens, vocabulary]. The last are the call's own;
/// earlier ones skip any coda.
std::vector<Tensor> logits_after_each_pass(const Graph& graph, const Trace& trace, Index call);

}  // namespace blockscope
