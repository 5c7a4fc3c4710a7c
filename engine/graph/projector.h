#pragma once

#include <string_view>
#include <vector>

#include "engine/graph/emitter.h"

namespace blockscope {

/// The weight of the matrix "q", "k", "v" or "o" as the layer uses it: as it is, unless a mistake transposes it.
NodeId unless_transposed(Emitter& emit, std::string_view matrix, NodeId weight);

/// Multiplies one normalised input by the current device's share of some input matrices: one matmul for each piece
/// that is asked for or, when the plan fuses them, one matmul at the start from which the pieces are cut.
class Projector {
public:
    Projector(Emitter& emitter, NodeId input, std::vector<Part> matrices, const Shard& shard);

    /// The input times `columns` of `matrix`, counted in the whole matrix.
    NodeId project(std::string_view name, Part matrix, Range columns);
    /// All the columns that the device holds.
    NodeId project(std::string_view name, Part matrix) { return project(name, matrix, held(matrix)); }

    NodeId input() const { return input_; }

private:
    Range held(Part matrix) const;
    /// `suffix` is ".weight" or ".bias". Each gives no_node for a bias that the model does not have.
    NodeId stored(Part matrix, const std::string& suffix);
    NodeId loaded(Part matrix, const std::string& suffix);
    NodeId misread(Part matrix, const std::string& suffix);
    NodeId in_other_order(Part matrix, const std::string& suffix);
    NodeId joined(const std::string& name, const std::string& suffix);
    NodeId or_zeros(NodeId bias, Index columns);

    Emitter& emit_;
    NodeId input_;
    std::vector<Part> matrices_;
    Shard shard_;
    NodeId fused_ = no_node;
};

}  // namespace blockscope
