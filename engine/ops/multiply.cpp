#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"

namespace blockscope::ops {
namespace {

class Multiply final : public RowWise {
public:
    std::string_view kind() const override { return "multiply"; }

    void forward(Inputs in, const MutableView& out) const override {
        const Index count = out.shape.size();
        for (Index i = 0; i < count; ++i) out.data[i] = in[0].data[i] * in[1].data[i];
    }

    void backward(const Backward& pass) const override {
        const Index count = pass.out.shape.size();
        for (Index i = 0; i < count; ++i) {
            pass.d_in[0].data[i] += pass.d_out.data[i] * pass.in[1].data[i];
            pass.d_in[1].data[i] += pass.d_out.data[i] * pass.in[0].data[i];
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        return explanation(expr::operand(in, 0, cell) * expr::operand(in, 1, cell),
                           "The same cell of both inputs, multiplied.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        return explanation(at.d_out(cell) * at.input(1 - input, cell),
                           "The gradient that arrives, times the other factor.");
    }
};

}  // namespace

OpPtr multiply() {
    return std::make_shared<Multiply>();
}

}  // namespace blockscope::ops
