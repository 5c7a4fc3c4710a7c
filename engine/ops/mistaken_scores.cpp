#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "engine/kernels/kernels.h"
#include "engine/ops/mistaken_ops.h"

namespace blockscope::ops {
namespace {

class MistakenScores final : public Op {
public:
    explicit MistakenScores(const ScoreRule& rule)
        : rule_(rule),
          scale_(static_cast<float>(rule.factor / std::sqrt(rule.width > 0 ? static_cast<double>(rule.width) : 1))),
          cap_(static_cast<float>(rule.cap)) {}

    std::string_view kind() const override { return "mistaken-scores"; }

    Shape shape(Shapes in) const override {
        return {in[0].batch, in[0].planes, in[0].rows, {Axis::Key, in[1].rows.size, in[1].rows.first}};
    }

    Index flops(Shapes in) const override { return checked_product(2, in[0].size(), in[1].rows.size); }

    void forward(Inputs in, const MutableView& out) const override {
        const Shape& shape = out.shape;
        const Index group = shape.planes.size / in[1].shape.planes.size;
        const kernels::Product product{shape.rows.size, in[0].shape.columns.size, shape.columns.size, false, true};
        for (Index plane = 0; plane < shape.batch * shape.planes.size; ++plane) {
            float* score = out.plane(0, plane);
            kernels::multiply(product, in[0].plane(0, plane), in[1].plane(0, plane / group), score);
            for (Index query = shape.rows.first; query < shape.rows.range().end(); ++query) {
                for (Index key = shape.columns.first; key < shape.columns.range().end(); ++key, ++score)
                    *score = hidden(query, key) ? masked : capped(*score * scale_);
            }
        }
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        const Index group = shape.planes.size / pass.in[1].shape.planes.size;
        const Index width = pass.in[0].shape.columns.size;
        const kernels::Product to_queries{shape.rows.size, shape.columns.size, width, false, false, true};
        const kernels::Product to_keys{shape.columns.size, shape.rows.size, width, true, false, true};
        std::vector<float> dy(shape.rows.size * shape.columns.size);
        for (Index plane = 0; plane < shape.batch * shape.planes.size; ++plane) {
            for (std::size_t i = 0; i < dy.size(); ++i)
                dy[i] = pass.d_out.plane(0, plane)[i] * slope(pass.out.plane(0, plane)[i]);
            kernels::multiply(to_queries, dy.data(), pass.in[1].plane(0, plane / group), pass.d_in[0].plane(0, plane));
            kernels::multiply(to_keys, dy.data(), pass.in[0].plane(0, plane), pass.d_in[1].plane(0, plane / group));
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index query = in[0].shape.rows.first + cell.row;
        const Index key = in[1].shape.rows.first + cell.column;
        if (hidden(query, key)) {
            return explanation(expr::constant(masked),
                               fmt::format("Masked: token {} may not look at token {}.", query + 1, key + 1));
        }
        const Index key_plane = cell.plane / (in[0].shape.planes.size / in[1].shape.planes.size);
        std::vector<Expr> terms;
        for (Index i = 0; i < in[0].shape.columns.size; ++i) {
            terms.push_back(expr::operand(in, 0, {cell.plane, cell.row, i}) *
                            expr::operand(in, 1, {key_plane, cell.column, i}));
        }
        const Expr score = scaled(expr::sum(std::move(terms)));
        const std::string note = fmt::format("The query of token {} times the key of {}token {}, {}.", query + 1,
                                             key > query ? "the later " : "", key + 1, rule_.scaling);
        if (cap_ == 0) return explanation(score, note);
        Explanation working;
        const Expr cap = expr::constant(cap_);
        return working.conclude(cap * expr::apply(Expr::Function::Tanh, working.define("score", score) / cap),
                                fmt::format("{} A soft cap keeps it within ±{:g}.", note, cap_));
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        const Shape& out = at.out_shape();
        const Index group = out.planes.size / at.in[1].shape.planes.size;
        std::vector<Expr> terms;
        const auto add_term = [&](const Cell& score, const Cell& other) {
            if (hidden(out.rows.first + score.row, out.columns.first + score.column)) return;
            Expr term = at.d_out(score) * at.input(1 - input, other);
            if (cap_ > 0)
                term = std::move(term) * (expr::constant(1) - expr::square(at.out(score) / expr::constant(cap_)));
            terms.push_back(std::move(term));
        };
        for (Index key = 0; input == 0 && key < out.columns.size; ++key)
            add_term({cell.plane, cell.row, key}, {cell.plane / group, key, cell.column});
        for (Index head = cell.plane * group; input == 1 && head < (cell.plane + 1) * group; ++head) {
            for (Index query = 0; query < out.rows.size; ++query)
                add_term({head, query, cell.row}, {head, query, cell.column});
        }
        return explanation(
            scaled(expr::sum(std::move(terms))),
            fmt::format("For each {0} that it was scored against, the score's gradient times that {0}{1}, {2}.",
                        input == 0 ? "key" : "query", cap_ > 0 ? " and the cap's slope" : "", rule_.scaling));
    }

private:
    static constexpr float masked = -std::numeric_limits<float>::infinity();

    bool hidden(Index query, Index key) const {
        return rule_.masked && (key > query || (rule_.window > 0 && query - key >= rule_.window));
    }

    Expr scaled(Expr total) const {
        if (rule_.width > 0) total = std::move(total) / expr::root(expr::constant(static_cast<double>(rule_.width)));
        return rule_.factor != 1 ? std::move(total) * expr::constant(rule_.factor) : total;
    }

    float capped(float score) const { return cap_ > 0 ? cap_ * std::tanh(score / cap_) : score; }

    /// Of a finished score against its product.
    float slope(float score) const {
        if (score == masked) return 0;
        return cap_ > 0 ? scale_ * (1 - score / cap_ * (score / cap_)) : scale_;
    }

    ScoreRule rule_;
    float scale_;
    float cap_;
};

}  // namespace

OpPtr mistaken_scores(const ScoreRule& rule) {
    return std::make_shared<MistakenScores>(rule);
}

}  // namespace blockscope::ops
