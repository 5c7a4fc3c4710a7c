#pragma once

#include <string_view>
#include <vector>

#include "engine/graph/graph.h"

namespace blockscope {

/// The matrices that read a block's normalised input are Part::Query, Key, Value, FfnGate and FfnUp.
/// Their names below the layer: "attn.q", "ffn.up".
std::string_view matrix_name(Part matrix);
Index matrix_width(const Spec& spec, Part matrix);
bool has_bias(const Spec& spec, Part matrix);

std::vector<Part> attention_inputs();
std::vector<Part> ffn_inputs(const Spec& spec);
/// Those that read the attention's norm, in fused order: Q, K, V and, in a parallel block with one norm, the FFN's.
std::vector<Part> fusable_with_attention(const Spec& spec);

/// A run of one matrix's columns inside a fused matrix.
struct ColumnRun {
    Part matrix = Part::Query;
    Range columns;
    Index shard = 0;
};

/// The fused matrix from left to right when it is stored shard by shard: each shard's q, k, v and FFN columns in turn.
/// With one shard this is the global order.
std::vector<ColumnRun> fused_layout(const Spec& spec, Index shards);

}  // namespace blockscope
