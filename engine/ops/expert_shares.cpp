#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class ExpertShares final : public Op {
public:
    explicit ExpertShares(const Experts& experts)
        : normalised_(experts.normalised), scale_(static_cast<float>(experts.scale)) {}

    std::string_view kind() const override { return "expert-shares"; }
    Shape shape(Shapes in) const override { return in[1]; }

    void forward(Inputs in, const MutableView& out) const override {
        for (Index row = 0; row < out.shape.all_rows(); ++row) {
            const float total = divisor(in, row);
            for (Index k = 0; k < out.shape.columns.size; ++k)
                out.row(row)[k] = in[0].row(row)[expert(in, row, k)] / total * scale_;
        }
    }

    void backward(const Backward& pass) const override {
        const Index chosen = pass.out.shape.columns.size;
        for (Index row = 0; row < pass.out.shape.all_rows(); ++row) {
            const std::span<const float> dy = pass.d_out.row(row);
            float through_total = 0;
            for (Index k = 0; normalised_ && k < chosen; ++k) through_total += dy[k] * pass.out.row(row)[k];
            const float total = divisor(pass.in, row);
            for (Index k = 0; k < chosen; ++k)
                pass.d_in[0].row(row)[expert(pass.in, row, k)] += (scale_ * dy[k] - through_total) / total;
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        Expr share = expr::operand(in, 0, {0, cell.row, expert(in, cell.row, cell.column)});
        std::string note = "The chosen expert's score";
        if (normalised_) {
            share = std::move(share) / chosen_scores(in, cell.row);
            note += ", over the sum of the chosen experts' scores";
        }
        if (scale_ == 1) return explanation(share, note + ".");
        return explanation(share * expr::constant(scale_), note + ", times a fixed factor.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        for (Index k = 0; k < at.out_shape().columns.size; ++k) {
            if (expert(at.in, cell.row, k) != cell.column) continue;
            Expr own = at.d_out({0, cell.row, k});
            if (scale_ != 1) own = std::move(own) * expr::constant(scale_);
            if (!normalised_) return explanation(own, "The score became this expert's share, and gets its gradient.");
            Explanation working;
            const Expr all = working.define("all", at.weighted_gradient(0, cell.row));
            return working.conclude(
                (own - all) / chosen_scores(at.in, cell.row),
                "A higher score raises this expert's share, and lowers those of the other chosen experts.");
        }
        return explanation(expr::constant(0),
                           "This token did not choose this expert, so its score gets no gradient here.");
    }

private:
    static Index expert(Inputs in, Index row, Index k) {
        return expert_in(in[1].row(row)[k], in[0].shape.columns.size);
    }

    static Expr chosen_scores(Inputs in, Index row) {
        std::vector<Expr> terms;
        for (Index k = 0; k < in[1].shape.columns.size; ++k)
            terms.push_back(expr::operand(in, 0, {0, row, expert(in, row, k)}));
        return expr::sum(std::move(terms));
    }

    float divisor(Inputs in, Index row) const {
        if (!normalised_) return 1;
        // Sigmoids can all round to 0.
        float total = 1e-20F;
        for (Index k = 0; k < in[1].shape.columns.size; ++k) total += in[0].row(row)[expert(in, row, k)];
        return total;
    }

    bool normalised_;
    float scale_;
};

}  // namespace

OpPtr expert_shares(const Experts& experts) {
    return std::make_shared<ExpertShares>(experts);
}

}  // namespace blockscope::ops
