#include "engine/graph/projector.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/graph/fused_layout.h"
#include "engine/graph/mistake.h"
#include "engine/ops/mistaken_ops.h"
#include "engine/ops/ops.h"

namespace blockscope {
namespace {

Role role_of_matrix(Part matrix) {
    return matrix == Part::FfnGate || matrix == Part::FfnUp ? Role::Ffn : Role::Attention;
}

Part matrix_of_role(QkvRole role) {
    return role == QkvRole::Query ? Part::Query : role == QkvRole::Key ? Part::Key : Part::Value;
}

}  // namespace

NodeId unless_transposed(Emitter& emit, std::string_view matrix, NodeId weight) {
    if (!is_transposed(emit.spec, emit.plan, matrix)) return weight;
    return emit.arranged(fmt::format("{}.attn.{}.misread.weight", emit.layer(), matrix), emit.graph[weight].weight,
                         ops::transpose(), {weight});
}

Projector::Projector(Emitter& emitter, NodeId input, std::vector<Part> matrices, const Shard& shard)
    : emit_(emitter), input_(input), matrices_(std::move(matrices)), shard_(shard) {
    if (emit_.plan.projection == Projection::Separate || matrices_.size() < 2) return;
    const Role first = role_of_matrix(matrices_.front());
    const Role role = first == role_of_matrix(matrices_.back()) ? first : Role::Shared;
    const std::string name = role == Role::Shared ? "fused" : role == Role::Ffn ? "ffn.fused" : "attn.fused";
    fused_ = emit_.op(name, Part::Fused, role, ops::matmul(), {input_, joined(name, ".weight"), joined(name, ".bias")});
}

NodeId Projector::project(std::string_view name, Part matrix, Range columns) {
    if (fused_ == no_node) {
        return emit_.op(name, matrix, role_of_matrix(matrix), ops::matmul(),
                        {input_, emit_.columns_of(loaded(matrix, ".weight"), columns),
                         emit_.columns_of(loaded(matrix, ".bias"), columns)});
    }
    Index offset = columns.first - held(matrix).first;
    for (auto earlier = matrices_.begin(); *earlier != matrix; ++earlier) offset += held(*earlier).size;
    return emit_.op(name, matrix, role_of_matrix(matrix), ops::slice_columns({offset, columns.size}, columns.first),
                    {fused_});
}

Range Projector::held(Part matrix) const {
    if (role_of_matrix(matrix) == Role::Ffn) return shard_.ffn_columns;
    const Range heads = matrix == Part::Query ? shard_.heads : shard_.kv_heads;
    return {heads.first * emit_.spec.head_width, heads.size * emit_.spec.head_width};
}

NodeId Projector::stored(Part matrix, const std::string& suffix) {
    if (suffix == ".bias" && !has_bias(emit_.spec, matrix)) return no_node;
    return emit_.weight(fmt::format("{}.{}{}", emit_.layer(), matrix_name(matrix), suffix), matrix);
}

NodeId Projector::loaded(Part matrix, const std::string& suffix) {
    const bool scrambled = emit_.plan.port == Port::IgnoreShards && emit_.plan.devices > 1 &&
                           (role_of_matrix(matrix) == Role::Attention || emit_.spec.block == Block::Parallel);
    if (scrambled) return misread(matrix, suffix);
    if (role_of_matrix(matrix) == Role::Ffn) return stored(matrix, suffix);
    if (emit_.plan.mistake == Mistake::FusedOrder) return in_other_order(matrix, suffix);
    const std::string_view letter = matrix_name(matrix).substr(std::string_view("attn.").size());
    return suffix == ".weight" ? unless_transposed(emit_, letter, stored(matrix, suffix)) : stored(matrix, suffix);
}

/// Each of the matrix's heads gets the columns that are stored where the reader looks for it.
NodeId Projector::in_other_order(Part matrix, const std::string& suffix) {
    // Queries have a bias whenever keys or values do.
    const NodeId queries = stored(Part::Query, suffix);
    if (queries == no_node) return no_node;
    const std::string name = fmt::format("{}.{}.misread{}", emit_.layer(), matrix_name(matrix), suffix);
    if (const auto made = emit_.graph.weights.find(name); made != emit_.graph.weights.end()) return made->second;

    const MistakenOrders orders = mistaken_fused_orders(emit_.spec, emit_.plan);
    const Index width = emit_.spec.head_width;
    std::vector<NodeId> pieces;
    for (std::size_t i = 0; i < orders.read.runs.size(); ++i) {
        if (matrix_of_role(orders.read.runs[i].role) != matrix) continue;
        const FusedRun& there = orders.stored.runs[i];
        const NodeId whole = stored(matrix_of_role(there.role), suffix);
        pieces.push_back(or_zeros(emit_.columns_of(whole, {there.head * width, width}), width));
    }
    return emit_.arranged(name, {matrix, emit_.graph[queries].weight.kind}, ops::concatenate(), pieces);
}

NodeId Projector::misread(Part matrix, const std::string& suffix) {
    const std::vector<Part> fused = fusable_with_attention(emit_.spec);
    if (std::all_of(fused.begin(), fused.end(), [&](Part each) { return stored(each, suffix) == no_node; }))
        return no_node;

    std::vector<NodeId> pieces;
    for (const ColumnRun& run : fused_layout(emit_.spec, emit_.plan.devices)) {
        pieces.push_back(or_zeros(emit_.columns_of(stored(run.matrix, suffix), run.columns), run.columns.size));
    }
    const WeightKind kind = emit_.graph[pieces.front()].weight.kind;
    const NodeId on_disk =
        emit_.arranged(emit_.layer() + ".per_shard" + suffix, {Part::Fused, kind, true}, ops::concatenate(), pieces);

    Range assumed{0, matrix_width(emit_.spec, matrix)};
    for (auto earlier = fused.begin(); *earlier != matrix; ++earlier)
        assumed.first += matrix_width(emit_.spec, *earlier);
    return emit_.arranged(fmt::format("{}.{}.misread{}", emit_.layer(), matrix_name(matrix), suffix), {matrix, kind},
                          ops::slice_columns(assumed, 0), {on_disk});
}

NodeId Projector::joined(const std::string& name, const std::string& suffix) {
    std::vector<NodeId> pieces;
    for (const Part matrix : matrices_) pieces.push_back(emit_.columns_of(loaded(matrix, suffix), held(matrix)));
    if (std::count(pieces.begin(), pieces.end(), no_node) == std::ssize(pieces)) return no_node;
    for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i] = or_zeros(pieces[i], held(matrices_[i]).size);

    return emit_.arranged(fmt::format("{}.{}{}{}", emit_.layer(), emit_.device(), name, suffix),
                          {Part::Fused, emit_.graph[pieces.front()].weight.kind}, ops::concatenate(), pieces);
}

NodeId Projector::or_zeros(NodeId bias, Index columns) {
    if (bias != no_node) return bias;
    return emit_.arranged(fmt::format("zeros[{}]", columns), {.kind = WeightKind::Bias},
                          ops::given(matrix_shape({}, {Axis::Column, columns})), {});
}

}  // namespace blockscope
