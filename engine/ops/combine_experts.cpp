#include <algorithm>
#include <numeric>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class CombineExperts final : public Op {
public:
    std::string_view kind() const override { return "combine-experts"; }

    Shape shape(Shapes in) const override {
        return {in[0].batch, {}, in[0].rows, {Axis::Column, in[0].columns.size / in[1].columns.size}};
    }

    void forward(Inputs in, const MutableView& out) const override {
        const Index width = out.shape.columns.size;
        std::ranges::fill(out.values(), 0.0F);
        for (Index pick = 0; pick < in[1].shape.size(); ++pick)
            kernels::add(width, in[0].data + pick * width, out.row(pick / in[1].shape.columns.size).data(),
                         in[1].data[pick]);
        if (in.size() > 2) kernels::add(out.shape.size(), in[2].data, out.data);
    }

    void backward(const Backward& pass) const override {
        const Index width = pass.out.shape.columns.size;
        for (Index pick = 0; pick < pass.in[1].shape.size(); ++pick) {
            const std::span<const float> dy = pass.d_out.row(pick / pass.in[1].shape.columns.size);
            kernels::add(width, dy.data(), pass.d_in[0].data + pick * width, pass.in[1].data[pick]);
            pass.d_in[1].data[pick] += std::inner_product(dy.begin(), dy.end(), pass.in[0].data + pick * width, 0.0F);
        }
        if (pass.in.size() > 2) kernels::add(pass.out.shape.size(), pass.d_out.data, pass.d_in[2].data);
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index chosen = in[1].shape.columns.size;
        const Index width = in[0].shape.columns.size / chosen;
        std::vector<Expr> terms;
        for (Index k = 0; k < chosen; ++k)
            terms.push_back(expr::operand(in, 1, {0, cell.row, k}) *
                            expr::operand(in, 0, {0, cell.row, k * width + cell.column}));
        if (in.size() > 2) terms.push_back(expr::operand(in, 2, cell));
        return explanation(expr::sum(std::move(terms)),
                           std::string("Each chosen expert's share times its output, added up") +
                               (in.size() > 2 ? ", plus the shared experts' output." : "."));
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        const Index width = at.out_shape().columns.size;
        if (input == 2)
            return explanation(at.d_out(cell), "A sum hands its gradient to the shared experts, unchanged.");
        if (input == 0) {
            return explanation(
                at.d_out({0, cell.row, cell.column % width}) * at.input(1, {0, cell.row, cell.column / width}),
                "The gradient that arrives, times this expert's share.");
        }
        std::vector<Expr> terms;
        for (Index i = 0; i < width; ++i)
            terms.push_back(at.d_out({0, cell.row, i}) * at.input(0, {0, cell.row, cell.column * width + i}));
        return explanation(expr::sum(std::move(terms)),
                           "The gradient that arrives, times this expert's output, added up.");
    }
};

}  // namespace

OpPtr combine_experts() {
    return std::make_shared<CombineExperts>();
}

}  // namespace blockscope::ops
