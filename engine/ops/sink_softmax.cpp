#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class SinkSoftmax final : public Op {
public:
    std::string_view kind() const override { return "sink-softmax"; }
    Shape shape(Shapes in) const override { return in[0]; }

    void forward(Inputs in, const MutableView& out) const override {
        std::vector<float> with_sink(out.shape.columns.size + 1);
        for (Index row = 0; row < out.shape.all_rows(); ++row) {
            *std::ranges::copy(in[0].row(row), with_sink.begin()).out = in[1].data[head_of(out.shape, row)];
            kernels::softmax(with_sink, with_sink);
            std::copy_n(with_sink.begin(), out.shape.columns.size, out.row(row).begin());
        }
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        kernels::fastest().softmax_backward(shape.all_rows(), shape.columns.size, pass.out.data, pass.d_out.data,
                                            pass.d_in[0].data);
        for (Index row = 0; row < shape.all_rows(); ++row) {
            const std::span<const float> shares = pass.out.row(row);
            const float sunk = 1 - std::accumulate(shares.begin(), shares.end(), 0.0F);
            pass.d_in[1].data[head_of(shape, row)] -=
                sunk * std::inner_product(shares.begin(), shares.end(), pass.d_out.row(row).begin(), 0.0F);
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const auto raised = [&](Index input, const Cell& at) {
            return expr::apply(Expr::Function::Exp, expr::operand(in, input, at));
        };
        if (std::isinf(in[0].at(cell))) return explanation(raised(0, cell), "A masked score gets no share at all.");
        std::vector<Expr> terms{raised(1, {0, 0, cell.plane})};
        for (Cell other{cell.plane, cell.row, 0}; other.column < in[0].shape.columns.size; ++other.column) {
            if (!std::isinf(in[0].at(other))) terms.push_back(raised(0, other));
        }
        Explanation working;
        const Expr total = working.define("total", expr::sum(std::move(terms)));
        return working.conclude(raised(0, cell) / total,
                                "This number's share after exp. The head's sink takes a share too, so the row sums to "
                                "less than 1.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        if (input == 0) return softmax()->explain_gradient(at, input, cell);
        std::vector<Expr> terms;
        for (Index row = 0; row < at.out_shape().rows.size; ++row) {
            const std::span<const float> shares = at.out_values().row(cell.column * at.out_shape().rows.size + row);
            const Expr sunk = expr::constant(1 - std::accumulate(shares.begin(), shares.end(), 0.0));
            terms.push_back(sunk * at.weighted_gradient(cell.column, row));
        }
        return explanation(-expr::sum(std::move(terms)),
                           "A larger sink takes from every share. For each token, the sink's own share times the "
                           "others' shares and gradients.");
    }

private:
    static Index head_of(const Shape& shape, Index row) { return row / shape.rows.size % shape.planes.size; }
};

}  // namespace

OpPtr sink_softmax() {
    return std::make_shared<SinkSoftmax>();
}

}  // namespace blockscope::ops
