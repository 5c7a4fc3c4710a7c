#include "engine/graph/fused_layout.h"

namespace blockscope {

std::string_view matrix_name(Part matrix) {
    switch (matrix) {
        case Part::Query: return "attn.q";
        case Part::Key: return "attn.k";
        case Part::Value: return "attn.v";
        case Part::FfnGate: return "ffn.gate";
        default: return "ffn.up";
    }
}

Index matrix_width(const Spec& spec, Part matrix) {
    if (matrix == Part::Query) return spec.query_width();
    return matrix == Part::Key || matrix == Part::Value ? spec.kv_width() : spec.ffn_width;
}

bool has_bias(const Spec& spec, Part matrix) {
    if (matrix == Part::Query || matrix == Part::Key) return spec.biases.qkv || spec.biases.query_key;
    return matrix == Part::Value ? spec.biases.qkv : spec.biases.ffn;
}

std::vector<Part> attention_inputs() {
    return {Part::Query, Part::Key, Part::Value};
}

std::vector<Part> ffn_inputs(const Spec& spec) {
    if (spec.gated()) return {Part::FfnGate, Part::FfnUp};
    return {Part::FfnUp};
}

std::vector<Part> fusable_with_attention(const Spec& spec) {
    std::vector<Part> matrices = attention_inputs();
    if (!spec.shares_norm() || spec.has_experts()) return matrices;
    for (const Part matrix : ffn_inputs(spec)) matrices.push_back(matrix);
    return matrices;
}

std::vector<ColumnRun> fused_layout(const Spec& spec, Index shards) {
    std::vector<ColumnRun> runs;
    for (Index shard = 0; shard < shards; ++shard) {
        for (const Part matrix : fusable_with_attention(spec)) {
            const Index width = matrix_width(spec, matrix);
            const Index first = width * shard / shards;
            const Index end = width * (shard + 1) / shards;
            if (end > first) runs.push_back({matrix, {first, end - first}, shard});
        }
    }
    return runs;
}

}  // namespace blockscope
