#include <cmath>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"
#include "engine/ops/softmax_share.h"

namespace blockscope::ops {
namespace {

class Softmax final : public RowWise {
public:
    std::string_view kind() const override { return "softmax"; }

    void forward(Inputs in, const MutableView& out) const override {
        kernels::fastest().softmax(out.shape.all_rows(), out.shape.columns.size, in[0].data, out.data);
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        kernels::fastest().softmax_backward(shape.all_rows(), shape.columns.size, pass.out.data, pass.d_out.data,
                                            pass.d_in[0].data);
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        if (std::isinf(in[0].at(cell))) {
            return explanation(expr::apply(Expr::Function::Exp, expr::operand(in, 0, cell)),
                               "A masked score gets no share at all.");
        }
        Explanation working;
        const SoftmaxShare share = softmax_share(working, in, cell);
        return working.conclude(share.expr,
                                share.shifted ? "Its share of the row after exp; a common shift changes no share."
                                              : "This number's share of its row after exp, so that the row sums to 1.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        if (at.out(cell).value == 0)
            return explanation(at.out(cell), "This number got no share, so it gets no gradient.");
        Explanation working;
        const Expr mean = working.define("mean", at.weighted_gradient(cell.plane, cell.row));
        return working.conclude(at.out(cell) * (at.d_out(cell) - mean),
                                "A share grows only at the others' cost: the share, times how far its gradient is "
                                "above the row's weighted mean.");
    }
};

}  // namespace

OpPtr softmax() {
    return std::make_shared<Softmax>();
}

}  // namespace blockscope::ops
