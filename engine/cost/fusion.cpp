#include "engine/cost/fusion.h"

#include "engine/graph/fused_layout.h"
#include "engine/graph/single_block.h"

namespace blockscope {
namespace {

void count_op(BlockCounts& counts, const Node& node) {
    if (node.role == Role::Norm) ++counts.norms;
    if (node.part == Part::AllReduce) ++counts.all_reduces;
    if (node.op->kind() != "matmul") return;
    ++counts.weight_matmuls;
    if (node.part != Part::AttentionOut && node.part != Part::FfnDown && node.part != Part::FusedOut)
        ++counts.input_matmuls;
}

FusedMatrix side_by_side(const Spec& spec, const std::vector<Part>& matrices) {
    FusedMatrix fused{spec.width};
    Index next = 0;
    for (const Part matrix : matrices) {
        fused.pieces.push_back({matrix, {next, matrix_width(spec, matrix)}});
        next = checked_sum(next, matrix_width(spec, matrix));
    }
    return fused;
}

}  // namespace

BlockCounts count_block(const Spec& spec, const Plan& plan, Range tokens) {
    const GraphBuilder built = single_block(spec, plan, tokens);
    const Graph& graph = built.graph();
    const Range block = graph.calls[0].blocks[0].nodes;

    BlockCounts counts{.flops = graph.flops(block)};
    for (NodeId id = block.first; id < block.end(); ++id) {
        const Node& node = graph[id];
        if (node.is_step() && node.place.device <= 0) count_op(counts, node);
        if (node.part != Part::Weight) continue;
        counts.parameters = checked_sum(counts.parameters, node.shape.size());
        if (node.shape.rows.axis == Axis::Input) counts.matrix_parameters += node.shape.size();
    }
    return counts;
}

std::vector<FusedMatrix> fused_matrices(const Spec& spec) {
    std::vector<FusedMatrix> matrices{side_by_side(spec, fusable_with_attention(spec))};
    if (spec.block != Block::Parallel) matrices.push_back(side_by_side(spec, ffn_inputs(spec)));
    return matrices;
}

}  // namespace blockscope
