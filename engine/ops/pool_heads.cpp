#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class PoolHeads final : public Op {
public:
    PoolHeads(Index head_width, bool mean) : width_(head_width), mean_(mean) {}

    std::string_view kind() const override { return mean_ ? "mean-of-heads" : "sum-of-heads"; }
    bool regroups() const override { return true; }
    Shape shape(Shapes in) const override { return {in[0].batch, {}, in[0].rows, {Axis::Column, width_}}; }

    void forward(Inputs in, const MutableView& out) const override {
        const Index columns = in[0].shape.columns.size;
        std::fill_n(out.data, out.shape.size(), 0.0F);
        for (Index row = 0; row < out.shape.all_rows(); ++row) {
            for (Index i = 0; i < columns; ++i) out.row(row)[i % width_] += in[0].row(row)[i] / divisor(in[0].shape);
        }
    }

    void backward(const Backward& pass) const override {
        const Shape& wide = pass.in[0].shape;
        for (Index row = 0; row < wide.all_rows(); ++row) {
            for (Index first = 0; first < wide.columns.size; first += width_) {
                kernels::add(width_, pass.d_out.row(row).data(), &pass.d_in[0].row(row)[first], 1 / divisor(wide));
            }
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        std::vector<Expr> terms;
        for (Index i = cell.column; i < in[0].shape.columns.size; i += width_) {
            terms.push_back(expr::operand(in, 0, {0, cell.row, i}));
        }
        Expr total = expr::sum(std::move(terms));
        if (!mean_) return explanation(std::move(total), "The same cell of each head's output, added.");
        return explanation(std::move(total) / expr::constant(divisor(in[0].shape)),
                           "The same cell of each head's output, averaged.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        return explanation(at.d_out({0, cell.row, cell.column % width_}) / expr::constant(divisor(at.in[0].shape)),
                           "Every head gets the same share of the pooled gradient.");
    }

private:
    float divisor(const Shape& in) const {
        const Index heads = in.columns.size / width_;
        return mean_ ? static_cast<float>(heads) : 1;
    }

    Index width_;
    bool mean_;
};

}  // namespace

OpPtr pool_heads(Index head_width, bool mean) {
    return std::make_shared<PoolHeads>(head_width, mean);
}

}  // namespace blockscope::ops
