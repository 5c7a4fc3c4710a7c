#include <fmt/core.h>

#include <algorithm>

#include "engine/ops/after_forward.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

/// The cell for the token that follows the one in `row`.
Cell next_token_cell(const TensorView& ids, Index row) {
    return {0, row, static_cast<Index>(ids.data[row + 1])};
}

/// So small that each cell can be computed from its own explanation.
class LossOp : public AfterForward {
public:
    void forward(Inputs in, const MutableView& out) const final {
        for (Index row = 0; row < out.shape.rows.size; ++row)
            out.data[row] = static_cast<float>(explain(in, {0, row, 0}).evaluate().back());
    }
};

class NextChance final : public LossOp {
public:
    std::string_view kind() const override { return "next-chance"; }
    Shape shape(Shapes in) const override { return matrix_shape({Axis::Token, in[0].rows.size - 1}, {}); }

    Explanation explain(Inputs in, const Cell& cell) const override {
        return explanation(
            expr::operand(in, 0, next_token_cell(in[1], cell.row)),
            fmt::format("The probability that the model gives, after token {}, to what really comes next.",
                        cell.row + 1));
    }
};

class TokenLoss final : public LossOp {
public:
    std::string_view kind() const override { return "token-loss"; }
    Shape shape(Shapes in) const override { return in[0]; }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const auto surprise = [](const Expr& chance) { return -expr::apply(Expr::Function::Log, chance); };
        if (in[0].at(cell) > 1e-30F) {
            return explanation(
                surprise(expr::operand(in, 0, cell)),
                "Minus the natural logarithm of the right token's probability: 0 if the model was sure of it.");
        }
        const std::span<const float> logits = in[2].row(cell.row);
        const Cell likeliest{0, cell.row, std::ranges::max_element(logits) - logits.begin()};
        return explanation(
            surprise(expr::operand(in, 1, likeliest)) +
                (expr::operand(in, 2, likeliest) - expr::operand(in, 2, next_token_cell(in[3], cell.row))),
            "The right token's probability is too small to hold. Its loss is the likeliest token's, plus the gap "
            "between their logits.");
    }
};

class MeanLoss final : public LossOp {
public:
    std::string_view kind() const override { return "mean-loss"; }
    Shape shape(Shapes /*in*/) const override { return {}; }

    Explanation explain(Inputs in, const Cell& /*cell*/) const override {
        const Index count = in[0].shape.rows.size;
        std::vector<Expr> terms;
        for (Index row = 0; row < count; ++row) terms.push_back(expr::operand(in, 0, {0, row, 0}));
        return explanation(expr::sum(std::move(terms)) / expr::constant(static_cast<double>(count)),
                           "The mean of the tokens' losses: the one number that learning tries to lower.");
    }
};

class LogitGradient final : public AfterForward {
public:
    std::string_view kind() const override { return "logit-gradient"; }
    Shape shape(Shapes in) const override { return in[0]; }

    void forward(Inputs in, const MutableView& out) const override {
        const Index predictions = out.shape.rows.size - 1;
        std::ranges::copy(in[0].values(), out.data);
        std::ranges::fill(out.row(predictions), 0.0F);
        for (Index row = 0; row < predictions; ++row) out.at(next_token_cell(in[1], row)) -= 1;
        for (float& value : out.values()) value /= static_cast<float>(predictions);
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index predictions = in[0].shape.rows.size - 1;
        if (cell.row == predictions)
            return explanation(expr::constant(0),
                               "Nothing follows the last token, so its logits play no part in the loss.");
        const Expr chance = expr::operand(in, 0, cell);
        const Expr count = expr::constant(static_cast<double>(predictions));
        if (cell == next_token_cell(in[1], cell.row)) {
            return explanation((chance - expr::constant(1)) / count,
                               "The right token: its probability less 1, over the number of predictions. Raising this "
                               "logit lowers the loss.");
        }
        return explanation(
            chance / count,
            "A wrong token: its probability, over the number of predictions. Raising this logit raises the loss.");
    }
};

}  // namespace

OpPtr next_chance() {
    return std::make_shared<NextChance>();
}

OpPtr token_loss() {
    return std::make_shared<TokenLoss>();
}

OpPtr mean_loss() {
    return std::make_shared<MeanLoss>();
}

OpPtr logit_gradient() {
    return std::make_shared<LogitGradient>();
}

}  // namespace blockscope::ops
