#pragma once

#include <vector>

#include "engine/graph/graph.h"
#include "engine/graph/plan.h"

namespace blockscope {

/// One block's work, read off its graph. Ops are counted as one device runs them; FLOPs are summed over all devices.
struct BlockCounts {
    Index norms = 0;
    /// Those that read a norm's output: Q, K, V and the FFN's first, fused or not.
    Index input_matmuls = 0;
    /// Those and the one or two that write to the stream.
    Index weight_matmuls = 0;
    Index all_reduces = 0;
    Index flops = 0;
    Index matrix_parameters = 0;
    /// With norms and biases.
    Index parameters = 0;

    bool operator==(const BlockCounts&) const = default;
};

/// For one forward pass over the tokens at these positions.
BlockCounts count_block(const Spec& spec, const Plan& plan, Range tokens);

/// Where one matrix lies in a fused one. Each piece's first column, but for the first piece's, is a split point.
struct FusedPiece {
    Part matrix = Part::Query;
    Range columns;

    bool operator==(const FusedPiece&) const = default;
};

/// The matrices that read the same vector, side by side: [rows, columns()].
struct FusedMatrix {
    Index rows = 0;
    std::vector<FusedPiece> pieces;

    Index columns() const { return pieces.back().columns.end(); }
};

/// A block's input matrices with all joined that can be, on one device: one for a parallel block with one norm, and
/// otherwise the attention's and then the FFN's.
std::vector<FusedMatrix> fused_matrices(const Spec& spec);

}  // namespace blockscope
