#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"

namespace blockscope::ops {
namespace {

class Norm final : public RowWise {
public:
    Norm(NormKind kind, double epsilon) : centred_(kind == NormKind::Layer), epsilon_(epsilon) {}

    std::string_view kind() const override { return centred_ ? "layernorm" : "rmsnorm"; }
    bool is_large(Inputs in) const override { return in[1].shape.all_rows() == 1 && RowWise::is_large(in); }

    void forward(Inputs in, const MutableView& out) const override {
        for_each_gain(in, [&](const kernels::NormRows& rows, Index first, Index /*gain*/) {
            kernels::fastest().norm(rows, out.data + first);
        });
        for (Index row = 0; in.size() > 2 && row < out.shape.all_rows(); ++row) {
            kernels::add(out.shape.columns.size, in[2].data, out.row(row).data());
        }
    }

    void backward(const Backward& pass) const override {
        for_each_gain(pass.in, [&](const kernels::NormRows& rows, Index first, Index gain) {
            kernels::fastest().norm_backward(rows, pass.d_out.data + first, pass.d_in[0].data + first,
                                             pass.d_in[1].data + gain);
        });
        for (Index row = 0; pass.in.size() > 2 && row < pass.out.shape.all_rows(); ++row) {
            kernels::add(pass.out.shape.columns.size, pass.d_out.row(row).data(), pass.d_in[2].data);
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        Explanation working;
        const RowTerms row(*this, in, cell, working);
        const Cell gain{0, cell.plane % in[1].shape.rows.size, cell.column};
        Expr result = row.deviation(cell.column) / row.divisor * expr::operand(in, 1, gain);
        if (in.size() > 2) result = std::move(result) + expr::operand(in, 2, {0, 0, cell.column});
        return working.conclude(
            std::move(result),
            fmt::format("The input{} over its row's {}, times this column's gain{}.",
                        centred_ ? " less its row's mean," : "", centred_ ? "spread" : "root mean square (rms)",
                        in.size() > 2 ? ", plus its bias" : ""));
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        if (input == 2) return at.added_to_column(cell.column);
        return input == 1 ? explain_gain_gradient(at, cell) : explain_input_gradient(at, cell);
    }

    bool adds(Index input) const override { return input != 1; }

    void carry(Inputs in, Index input, Index row, std::vector<float>& part) const override {
        if (input != 0) return;
        const float divisor = spread(in[0].row(row), centre(in[0].row(row)));
        const float middle = centre(part);
        for (std::size_t i = 0; i < part.size(); ++i) part[i] = (part[i] - middle) / divisor * in[1].data[i];
    }

private:
    /// Writes the lines for one row's mean and divisor, and stands for them.
    struct RowTerms {
        RowTerms(const Norm& norm, Inputs inputs, const Cell& cell, Explanation& working) : in(inputs), at(cell) {
            if (norm.centred_) mean = working.define("mean", mean_of([&](Index column) { return deviation(column); }));
            const Expr mean_square = mean_of([&](Index column) { return expr::square(deviation(column)); });
            divisor = working.define(mean ? "spread" : "rms", expr::root(mean_square + expr::constant(norm.epsilon_)));
        }

        Expr deviation(Index column) const {
            const Expr x = expr::operand(in, 0, {at.plane, at.row, column});
            return mean ? x - *mean : x;
        }

        Expr mean_of(const std::function<Expr(Index column)>& term) const {
            const Index width = in[0].shape.columns.size;
            std::vector<Expr> terms;
            for (Index column = 0; column < width; ++column) terms.push_back(term(column));
            return expr::sum(std::move(terms)) / expr::constant(static_cast<double>(width));
        }

        Inputs in;
        Cell at;
        std::optional<Expr> mean;
        Expr divisor;
    };

    Explanation explain_input_gradient(const GradientOperands& at, const Cell& cell) const {
        Explanation working;
        const RowTerms row(*this, at.in, cell, working);
        const auto arriving = [&](Index column) {
            return at.d_out({cell.plane, cell.row, column}) *
                   at.input(1, {0, cell.plane % at.in[1].shape.rows.size, column});
        };
        Expr result = arriving(cell.column);
        if (centred_) result = std::move(result) - working.define("shift", row.mean_of(arriving));
        const Expr along_row = row.mean_of([&](Index column) { return arriving(column) * row.deviation(column); });
        const Expr stretch = working.define("stretch", along_row / expr::square(row.divisor));
        return working.conclude((std::move(result) - stretch * row.deviation(cell.column)) / row.divisor,
                                fmt::format("The gradient times the gain, less what would only {}stretch the whole "
                                            "row, since the norm undoes that.",
                                            centred_ ? "shift or " : ""));
    }

    Explanation explain_gain_gradient(const GradientOperands& at, const Cell& cell) const {
        const Shape& shape = at.out_shape();
        std::vector<Expr> terms;
        for (Index plane = cell.row; plane < shape.planes.size; plane += at.in[1].shape.rows.size) {
            for (Index row = 0; row < shape.rows.size; ++row) {
                const std::span<const float> values = at.in[0].row(plane * shape.rows.size + row);
                const float middle = centre(values);
                const Expr x = at.input(0, {plane, row, cell.column});
                terms.push_back(at.d_out({plane, row, cell.column}) * (centred_ ? x - expr::constant(middle) : x) /
                                expr::constant(spread(values, middle)));
            }
        }
        return explanation(
            expr::sum(std::move(terms)),
            fmt::format("For each token, the gradient times the input{}, added up.",
                        centred_ ? " less its row's mean, over its row's spread" : " over its row's rms"));
    }

    /// Calls visit(rows, their offset, their gain's offset) for each run of rows that have the same gain.
    template <class Visit>
    void for_each_gain(Inputs in, const Visit& visit) const {
        const Shape& shape = in[0].shape;
        const Index gains = in[1].shape.rows.size;
        const Index rows = gains == 1 ? shape.all_rows() : shape.rows.size;
        const Index columns = shape.columns.size;
        for (Index run = 0; run * rows < shape.all_rows(); ++run) {
            const Index first = run * rows * columns;
            const Index gain = run % gains * columns;
            visit({rows, columns, centred_, static_cast<float>(epsilon_), in[0].data + first, in[1].data + gain}, first,
                  gain);
        }
    }

    float centre(std::span<const float> x) const {
        return centred_ ? static_cast<float>(std::accumulate(x.begin(), x.end(), 0.0) / static_cast<double>(x.size()))
                        : 0;
    }

    float spread(std::span<const float> x, float middle) const {
        double squares = 0;
        for (const float value : x) squares += static_cast<double>(value - middle) * (value - middle);
        return static_cast<float>(std::sqrt(squares / static_cast<double>(x.size()) + epsilon_));
    }

    bool centred_;
    double epsilon_;
};

}  // namespace

OpPtr norm(NormKind kind, double epsilon) {
    return std::make_shared<Norm>(kind, epsilon);
}

}  // namespace blockscope::ops
