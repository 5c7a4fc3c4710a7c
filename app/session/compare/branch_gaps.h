#pragma once

#include <vector>

#include "app/session/compare/comparison.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// How far apart two runs are in what each branch writes, token by token.
struct BranchGaps {
    /// The embedding, and then each block's attention and FFN.
    std::vector<NodeId> writers;
    /// [tokens, writers]; −∞ where the other run has no such row.
    std::vector<float> gaps;
    /// Those that are finite and not 0.
    std::vector<float> sizes;
};

/// In the cursor's call. Without a comparison every gap is 0.
BranchGaps branch_gaps(const View& view, const Comparison* comparison);

}  // namespace blockscope
