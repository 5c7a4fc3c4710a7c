#include <algorithm>
#include <cmath>

#include "engine/kernels/kernels.h"
#include "engine/ops/mistaken_ops.h"
#include "engine/ops/softmax_share.h"

namespace blockscope::ops {
namespace {

class SoftmaxThenMask final : public Op {
public:
    explicit SoftmaxThenMask(Index window) : window_(window) {}

    std::string_view kind() const override { return "softmax-then-mask"; }
    Shape shape(Shapes in) const override { return in[0]; }

    void forward(Inputs in, const MutableView& out) const override {
        kernels::fastest().softmax(out.shape.all_rows(), out.shape.columns.size, in[0].data, out.data);
        zero_hidden(out);
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        Tensor shares(shape);
        kernels::fastest().softmax(shape.all_rows(), shape.columns.size, pass.in[0].data, shares.values.data());
        Tensor d_shares(shape);
        std::ranges::copy(pass.d_out.values(), d_shares.values.begin());
        zero_hidden(d_shares.mutable_view());
        kernels::fastest().softmax_backward(shape.all_rows(), shape.columns.size, shares.values.data(),
                                            d_shares.values.data(), pass.d_in[0].data);
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        if (hidden(in[0].shape, cell.row, cell.column))
            return explanation(expr::constant(0), "Set to 0 after softmax. Its share is lost to the row.");
        Explanation working;
        const Expr share = softmax_share(working, in, cell).expr;
        return working.conclude(share, "Its share of the whole row after exp. Later tokens count in the total.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        const Shape& shape = at.out_shape();
        Explanation working;
        const Expr mean = working.define("mean", at.weighted_gradient(cell.plane, cell.row));
        const Expr share = working.define("share", softmax_share(working, at.in, cell).expr);
        if (hidden(shape, cell.row, cell.column))
            return working.conclude(-(share * mean),
                                    "Its own share was set to 0, but it still takes from the others' shares.");
        return working.conclude(share * (at.d_out(cell) - mean),
                                "The share, times how far its gradient is above the row's weighted mean.");
    }

private:
    bool hidden(const Shape& shape, Index row, Index column) const {
        const Index back = shape.rows.first + row - (shape.columns.first + column);
        return back < 0 || (window_ > 0 && back >= window_);
    }

    void zero_hidden(const MutableView& shares) const {
        for (Index row = 0; row < shares.shape.all_rows(); ++row) {
            for (Index column = 0; column < shares.shape.columns.size; ++column) {
                if (hidden(shares.shape, row % shares.shape.rows.size, column)) shares.row(row)[column] = 0;
            }
        }
    }

    Index window_;
};

class SoftmaxOverQueries final : public Op {
public:
    std::string_view kind() const override { return "softmax-over-queries"; }
    Shape shape(Shapes in) const override { return in[0]; }

    void forward(Inputs in, const MutableView& out) const override {
        std::vector<float> scores(out.shape.rows.size);
        std::vector<float> shares(scores.size());
        for_each_column(out.shape, [&](Index top, Index stride) {
            for (Index row = 0; row < std::ssize(scores); ++row) scores[row] = in[0].data[top + row * stride];
            kernels::fastest().softmax(1, std::ssize(scores), scores.data(), shares.data());
            for (Index row = 0; row < std::ssize(scores); ++row) out.data[top + row * stride] = shares[row];
        });
    }

    void backward(const Backward& pass) const override {
        const float* y = pass.out.data;
        const float* dy = pass.d_out.data;
        for_each_column(pass.out.shape, [&](Index top, Index stride) {
            const Index end = top + pass.out.shape.rows.size * stride;
            float mean = 0;
            for (Index at = top; at < end; at += stride) mean += y[at] * dy[at];
            for (Index at = top; at < end; at += stride) pass.d_in[0].data[at] += y[at] * (dy[at] - mean);
        });
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        if (std::isinf(in[0].at(cell))) {
            return explanation(expr::apply(Expr::Function::Exp, expr::operand(in, 0, cell)),
                               "A masked score gets no share at all.");
        }
        Explanation working;
        const Expr share = softmax_share(working, in, cell, true).expr;
        return working.conclude(share, "Its share of its column after exp, so that the column sums to 1.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        std::vector<Expr> terms;
        for (const Cell& each : cells_in_line(at.out_shape(), cell, true))
            terms.push_back(at.out(each) * at.d_out(each));
        Explanation working;
        const Expr mean = working.define("mean", expr::sum(std::move(terms)));
        return working.conclude(at.out(cell) * (at.d_out(cell) - mean),
                                "The share, times how far its gradient is above its column's weighted mean.");
    }

private:
    /// Calls visit(offset of the column's first cell, distance between its cells).
    template <class Visit>
    static void for_each_column(const Shape& shape, const Visit& visit) {
        const Index keys = shape.columns.size;
        for (Index plane = 0; plane < shape.batch * shape.planes.size; ++plane) {
            for (Index key = 0; key < keys; ++key) visit(plane * shape.rows.size * keys + key, keys);
        }
    }
};

}  // namespace

OpPtr softmax_then_mask(Index window) {
    return std::make_shared<SoftmaxThenMask>(window);
}

OpPtr softmax_over_queries() {
    return std::make_shared<SoftmaxOverQueries>();
}

}  // namespace blockscope::ops
