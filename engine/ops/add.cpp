#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"

namespace blockscope::ops {
namespace {

/// Adding, all-reducing and averaging are the same arithmetic under three names.
class Add final : public RowWise {
public:
    Add(std::string_view kind, std::string_view note, bool average) : kind_(kind), note_(note), average_(average) {}

    std::string_view kind() const override { return kind_; }

    void forward(Inputs in, const MutableView& out) const override {
        std::copy_n(in[0].data, out.shape.size(), out.data);
        for (const TensorView& term : in.subspan(1)) {
            const Index period = term.shape.size();
            for (float* to = out.data; to != out.data + out.shape.size(); to += period) {
                kernels::add(period, term.data, to);
            }
        }
        if (!average_) return;
        for (float& value : out.values()) value /= static_cast<float>(in.size());
    }

    void backward(const Backward& pass) const override {
        const float share = average_ ? 1 / static_cast<float>(pass.in.size()) : 1;
        for (const MutableView& term : pass.d_in) {
            const Index period = term.shape.size();
            for (Index at = 0; at < pass.out.shape.size(); at += period) {
                kernels::add(period, pass.d_out.data + at, term.data, share);
            }
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        std::vector<Expr> terms;
        for (Index i = 0; i < std::ssize(in); ++i) {
            terms.push_back(expr::operand(in, i, in[i].shape.all_rows() == 1 ? Cell{0, 0, cell.column} : cell));
        }
        Expr total = expr::sum(std::move(terms));
        if (average_) total = std::move(total) / expr::constant(static_cast<double>(in.size()));
        return explanation(std::move(total), std::string(note_));
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        if (at.in[input].shape.size() < at.out_shape().size()) return at.added_to_column(cell.column);
        if (!average_) return explanation(at.d_out(cell), "A sum hands its gradient to each of its inputs, unchanged.");
        return explanation(at.d_out(cell) / expr::constant(static_cast<double>(at.in.size())),
                           "A mean shares its gradient evenly among its inputs.");
    }

    bool adds(Index /*input*/) const override { return !average_; }

private:
    std::string_view kind_;
    std::string_view note_;
    bool average_;
};

}  // namespace

OpPtr add() {
    return std::make_shared<Add>("add", "The same cell of each input, added.", false);
}

OpPtr all_reduce() {
    return std::make_shared<Add>("all-reduce", "The same cell of each device's partial sum, added.", false);
}

OpPtr mean() {
    return std::make_shared<Add>("mean", "The same cell of each input, averaged.", true);
}

}  // namespace blockscope::ops
