#include "app/session/compare/branch_gaps.h"

#include <cmath>

namespace blockscope {

BranchGaps branch_gaps(const View& view, const Comparison* comparison) {
    BranchGaps found{{view.call().embedding}};
    for (const BlockRecord& block : view.call().blocks) {
        for (const char* branch : {".attn.out", ".ffn.out"})
            found.writers.push_back(view.graph().find(view.focus.call, block.name + branch).value());
    }
    for (Index row = 0; row < view.call().tokens.size; ++row) {
        for (const NodeId id : found.writers) {
            float& gap = found.gaps.emplace_back(0);
            if (comparison == nullptr) continue;
            if (comparison->forward[id].differing > 0) gap = comparison->forward[id].row_largest[row];
            if (!counterpart(comparison->forward, {id, {0, row, 0}})) gap = -INFINITY;
            if (gap != 0 && std::isfinite(gap)) found.sizes.push_back(gap);
        }
    }
    return found;
}

}  // namespace blockscope
