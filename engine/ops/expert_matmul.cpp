#include <fmt/format.h>

#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

/// A pick is one of a token's choices, numbered row × chosen + place. Each expert multiplies its picks at once.
class ExpertMatMul final : public Op {
public:
    explicit ExpertMatMul(Index experts) : experts_(experts) {}

    std::string_view kind() const override { return "expert-matmul"; }
    bool takes_halves() const override { return true; }

    Shape shape(Shapes in) const override {
        return {in[0].batch, {}, in[0].rows, {Axis::Column, checked_product(in[1].columns.size, in[2].columns.size)}};
    }

    Index flops(Shapes in) const override { return checked_product(2, in[1].size(), in[2].size()); }

    void forward(Inputs in, const MutableView& out) const override {
        const Index outputs = in[2].shape.columns.size;
        for_each_expert(in, [&](Index expert, const std::vector<Index>& picks, const Tensor& x) {
            Tensor y(matrix_shape(x.shape.rows, in[2].shape.columns));
            matmul_->forward(with_weights(x.view(), in, expert), y.mutable_view());
            for (Index i = 0; i < std::ssize(picks); ++i)
                std::ranges::copy(y.view().row(i), out.data + picks[i] * outputs);
        });
    }

    void backward(const Backward& pass) const override {
        const Shape& weight = pass.in[2].shape;
        for_each_expert(pass.in, [&](Index expert, const std::vector<Index>& picks, const Tensor& x) {
            Tensor dy(matrix_shape(x.shape.rows, weight.columns));
            for (Index i = 0; i < std::ssize(picks); ++i)
                std::copy_n(pass.d_out.data + picks[i] * weight.columns.size, weight.columns.size,
                            dy.mutable_view().row(i).begin());
            Tensor dx(x.shape);
            matmul_->backward({with_weights(x.view(), pass.in, expert),
                               {dy.shape},
                               dy.view(),
                               with_weights(dx.mutable_view(), pass.d_in, expert)});
            for (Index i = 0; i < std::ssize(picks); ++i)
                kernels::add(weight.rows.size, dx.view().row(i).data(),
                             pass.d_in[0].data + input_of(pass.in, picks[i]));
        });
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Shape& weight = in[2].shape;
        const Index pick = cell.row * in[1].shape.columns.size + cell.column / weight.columns.size;
        const Index expert = expert_in(in[1].data[pick], experts_);
        const Index column = cell.column % weight.columns.size;
        const Index first = input_of(in, pick) % in[0].shape.columns.size;
        std::vector<Expr> terms;
        for (Index k = 0; k < weight.rows.size; ++k)
            terms.push_back(expr::operand(in, 0, {0, cell.row, first + k}) *
                            expr::operand(in, 2 + expert, {0, k, column}));
        const bool biased = std::ssize(in) > 2 + experts_;
        if (biased) terms.push_back(expr::operand(in, 2 + experts_ + expert, {0, 0, column}));
        return explanation(
            expr::sum(std::move(terms)),
            fmt::format("This token chose expert {}: its input times column {} of that expert's weights{}.", expert + 1,
                        column, biased ? ", plus that column's bias" : ""));
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        const Index chosen = at.in[1].shape.columns.size;
        const Shape& weight = at.in[2].shape;
        const bool bias = input >= 2 + experts_;
        std::vector<Expr> terms;
        for (Index pick = 0; pick < at.in[1].shape.size(); ++pick) {
            const Index row = pick / chosen;
            const Index expert = expert_in(at.in[1].data[pick], experts_);
            const Index first = input_of(at.in, pick) % at.in[0].shape.columns.size;
            const auto arriving = [&](Index k) { return at.d_out({0, row, pick % chosen * weight.columns.size + k}); };
            if (input == 0 && row == cell.row && Range{first, weight.rows.size}.contains(cell.column)) {
                for (Index k = 0; k < weight.columns.size; ++k)
                    terms.push_back(arriving(k) * at.input(2 + expert, {0, cell.column - first, k}));
            }
            if (input > 0 && expert == (input - 2) % experts_)
                terms.push_back(bias ? arriving(cell.column)
                                     : arriving(cell.column) * at.input(0, {0, row, first + cell.row}));
        }
        if (terms.empty()) return explanation(expr::constant(0), "No token chose this expert, so it gets no gradient.");
        return explanation(
            expr::sum(std::move(terms)),
            input == 0 ? "In each expert that read this number, each output's gradient times the weight between them."
            : bias     ? "The gradient of each token that chose this expert, added up."
                       : weight_gradient_note);
    }

private:
    /// Where a pick's input starts.
    static Index input_of(Inputs in, Index pick) {
        const Index inputs = in[2].shape.rows.size;
        return (in[0].shape.columns.size == inputs ? pick / in[1].shape.columns.size : pick) * inputs;
    }

    /// Calls visit(expert, its picks, their inputs) for each expert that has any.
    template <class Visit>
    void for_each_expert(Inputs in, const Visit& visit) const {
        std::vector<std::vector<Index>> picks(experts_);
        for (Index pick = 0; pick < in[1].shape.size(); ++pick)
            picks[expert_in(in[1].data[pick], experts_)].push_back(pick);
        const Index inputs = in[2].shape.rows.size;
        for (Index expert = 0; expert < experts_; ++expert) {
            if (picks[expert].empty()) continue;
            Tensor x(matrix_shape({Axis::None, std::ssize(picks[expert])}, {Axis::Column, inputs}));
            auto to = x.values.begin();
            for (const Index pick : picks[expert]) to = std::copy_n(in[0].data + input_of(in, pick), inputs, to);
            visit(expert, picks[expert], x);
        }
    }

    /// What an ordinary matmul takes.
    template <class View>
    std::vector<View> with_weights(const View& x, std::span<const View> all, Index expert) const {
        std::vector<View> own{x, all[2 + expert]};
        if (std::ssize(all) > 2 + experts_) own.push_back(all[2 + experts_ + expert]);
        return own;
    }

    Index experts_;
    OpPtr matmul_ = matmul();
};

}  // namespace

OpPtr expert_matmul(Index experts) {
    return std::make_shared<ExpertMatMul>(experts);
}

}  // namespace blockscope::ops
