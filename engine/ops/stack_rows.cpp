#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

/// For weights, which have one plane and no batch.
class StackRows final : public Op {
public:
    std::string_view kind() const override { return "stack-rows"; }
    bool regroups() const override { return true; }

    Shape shape(Shapes in) const override {
        return matrix_shape({in[0].rows.axis, checked_sum(in[0].rows.size, in[1].rows.size)}, in[0].columns);
    }

    void forward(Inputs in, const MutableView& out) const override {
        std::ranges::copy(in[1].values(), std::ranges::copy(in[0].values(), out.data).out);
    }

    void backward(const Backward& pass) const override {
        const Index upper = pass.in[0].shape.size();
        kernels::add(upper, pass.d_out.data, pass.d_in[0].data);
        kernels::add(pass.in[1].shape.size(), pass.d_out.data + upper, pass.d_in[1].data);
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index lower_row = cell.row - in[0].shape.rows.size;
        return explanation(
            lower_row < 0 ? expr::operand(in, 0, cell) : expr::operand(in, 1, {0, lower_row, cell.column}),
            "One matrix is laid under the other; no number changes.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        return at.moved_to({0, cell.row + input * at.in[0].shape.rows.size, cell.column});
    }
};

}  // namespace

OpPtr stack_rows() {
    return std::make_shared<StackRows>();
}

}  // namespace blockscope::ops
