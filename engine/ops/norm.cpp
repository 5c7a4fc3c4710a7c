#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class Norm final : public Op {
public:
    Norm(NormKind kind, double epsilon) : centred_(kind == NormKind::Layer), epsilon_(epsilon) {}

    std::string_view kind() const override { return centred_ ? "layernorm" : "rmsnorm"; }
    Shape shape(Shapes in) const override { return in[0]; }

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
        const Index width = in[0].shape.columns.size;
        const auto x = [&](Index column) { return expr::operand(in, 0, {cell.plane, cell.row, column}); };
        const auto mean_of = [&](const auto& term) {
            std::vector<Expr> terms;
            for (Index column = 0; column < width; ++column) terms.push_back(term(column));
            return expr::sum(std::move(terms)) / expr::constant(static_cast<double>(width));
        };

        Explanation working;
        const Expr mean = centred_ ? working.define("mean", mean_of(x)) : Expr{};
        const auto deviation = [&](Index column) { return centred_ ? x(column) - mean : x(column); };
        const Expr mean_square = mean_of([&](Index column) { return expr::square(deviation(column)); });
        const Expr divisor =
            working.define(centred_ ? "spread" : "rms", expr::root(mean_square + expr::constant(epsilon_)));

        const Cell gain{0, cell.plane % in[1].shape.rows.size, cell.column};
        Expr result = deviation(cell.column) / divisor * expr::operand(in, 1, gain);
        if (in.size() > 2) result = std::move(result) + expr::operand(in, 2, {0, 0, cell.column});
        return working.conclude(
            std::move(result),
            fmt::format("The input{} over its row's {}, times this column's gain{}.",
                        centred_ ? " less its row's mean," : "", centred_ ? "spread" : "root mean square (rms)",
                        in.size() > 2 ? ", plus its bias" : ""));
    }

    bool adds(Index input) const override { return input != 1; }

    void carry(Inputs in, Index input, Index row, std::vector<float>& part) const override {
        if (input != 0) return;
        const float divisor = spread(in[0].row(row), centre(in[0].row(row)));
        const float middle = centre(part);
        for (std::size_t i = 0; i < part.size(); ++i) part[i] = (part[i] - middle) / divisor * in[1].data[i];
    }

private:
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
