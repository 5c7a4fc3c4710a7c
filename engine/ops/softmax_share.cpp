#include "engine/ops/softmax_share.h"

#include <algorithm>
#include <cmath>

namespace blockscope::ops {

std::vector<Cell> cells_in_line(const Shape& shape, Cell cell, bool down) {
    std::vector<Cell> line;
    Index& along = down ? cell.row : cell.column;
    for (along = 0; along < (down ? shape.rows.size : shape.columns.size); ++along) line.push_back(cell);
    return line;
}

SoftmaxShare softmax_share(Explanation& working, Inputs in, const Cell& own, bool down) {
    const std::vector<Cell> all = cells_in_line(in[0].shape, own, down);
    const Cell largest = *std::ranges::max_element(all, {}, [&](const Cell& cell) { return in[0].at(cell); });
    // Shifting changes nothing but the size of the numbers, so it is shown only where they would be unwieldy.
    const bool shifted = std::abs(in[0].at(largest)) > 8;
    const auto raised = [&](const Cell& cell) {
        const Expr score = expr::operand(in, 0, cell);
        return expr::apply(Expr::Function::Exp, shifted ? score - expr::operand(in, 0, largest) : score);
    };
    // The cell's own term comes first, since a long sum may be shown only in part.
    std::vector<Expr> terms{raised(own)};
    for (const Cell& cell : all) {
        if (cell != own && !std::isinf(in[0].at(cell))) terms.push_back(raised(cell));
    }
    const Expr total = working.define("total", expr::sum(std::move(terms)));
    return {raised(own) / total, shifted};
}

}  // namespace blockscope::ops
