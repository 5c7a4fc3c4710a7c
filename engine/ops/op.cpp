#include "engine/ops/op.h"

namespace blockscope {

Explanation GradientOperands::moved_to(const Cell& cell) const {
    if (!holds(out_shape(), cell)) return explanation(expr::constant(0), "The step does not use this number.");
    return explanation(d_out(cell), "The step only moved this number, so its gradient comes back unchanged.");
}

Explanation GradientOperands::added_to_column(Index column) const {
    std::vector<Expr> terms;
    for (Index plane = 0; plane < out_shape().planes.size; ++plane) {
        for (Index row = 0; row < out_shape().rows.size; ++row) terms.push_back(d_out({plane, row, column}));
    }
    return explanation(expr::sum(std::move(terms)),
                       "This number was added for every token, so it gets the sum of their gradients.");
}

Expr GradientOperands::weighted_gradient(Index plane, Index row) const {
    std::vector<Expr> terms;
    for (Cell cell{plane, row, 0}; cell.column < out_shape().columns.size; ++cell.column) {
        if (out(cell).value != 0) terms.push_back(d_out(cell) * out(cell));
    }
    return expr::sum(std::move(terms));
}

}  // namespace blockscope
