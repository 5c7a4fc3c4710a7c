#pragma once

#include <vector>

#include "engine/ops/op.h"

/// The ops that only a known mistake puts in a graph. The letters are those of ops.h.
namespace blockscope::ops {

/// (scores [H, T, S]): softmax along each row, and then zeros for later tokens and those past `window`.
OpPtr softmax_then_mask(Index window);
/// (scores [H, T, S]): softmax down each column.
OpPtr softmax_over_queries();

/// ([T, H·w]) → [H, T, w] and back, with the numbers left in the order in which memory holds them.
OpPtr view_as_heads(Index head_width);
OpPtr view_as_columns();
/// ([H, T, w]) → [T, H·w], with these heads from left to right.
OpPtr merge_heads_in_order(std::vector<Index> order);
/// (pieces [KV, rows, w], …): the first `count` of all their rows in turn, as those of the first tokens.
OpPtr first_rows(Index count);
/// (square weight)
OpPtr transpose();
/// (a branch's output): the same, as the new stream.
OpPtr replace_stream();

}  // namespace blockscope::ops
