#pragma once

#include <vector>

#include "engine/ops/op.h"

namespace blockscope::ops {

/// The cells of this one's row or, `down`, of its column.
std::vector<Cell> cells_in_line(const Shape& shape, Cell cell, bool down);

struct SoftmaxShare {
    Expr expr;
    /// Whether the largest score is taken from each first.
    bool shifted = false;
};

/// One cell's share, after exp, of its row of `in[0]` or, `down`, of its column. The total is added to the working.
SoftmaxShare softmax_share(Explanation& working, Inputs in, const Cell& own, bool down = false);

}  // namespace blockscope::ops
