#pragma once

#include <span>
#include <vector>

#include "engine/graph/trace.h"

namespace blockscope {

/// The logits that the model would give if it stopped with this stream: a call's own final norm and head, run early.
/// [batch, rows, width] → [batch, rows, vocabulary]
Steps<Tensor> logit_lens(const Graph& graph, const Trace& trace, Index call, const TensorView& stream);

/// The nodes that lead from the final norm to the logits.
std::vector<NodeId> head_steps(const CallRecord& call);

/// What a norm, the head or its scaling would give with these rows in place of its first input.
Steps<Tensor> run_node_on(const Node& node, const Trace& trace, const TensorView& rows);

/// What the lens reads from one row of the stream.
struct LensReading {
    Index likeliest = 0;
    float chance = 0;
    /// Of a chosen answer. The likeliest token has rank 1.
    Index answer_rank = 0;
    float answer_chance = 0;
};
/// [block][token]: the stream after each block, at these positions. Each is read in the first call that has it.
Steps<std::vector<std::vector<LensReading>>> lens_grid(const Graph& graph, const Trace& trace, Range tokens,
                                                       Index answer);

/// The lens for one row of each of several streams of one call, with one reading of the head's weights:
/// [streams, vocabulary].
Steps<Tensor> logit_lens(const Graph& graph, const Trace& trace, std::span<const NodeId> streams, Index row);

/// The stream as each pass but the last leaves it.
std::vector<NodeId> early_pass_ends(const CallRecord& call);

}  // namespace blockscope
