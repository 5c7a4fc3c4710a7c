#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"

namespace blockscope::ops {
namespace {

class Scores final : public Op {
public:
    Scores(Index window, double scale, double cap, ScoreMistake mistake)
        : window_(window), scale_(scale), cap_(static_cast<float>(cap)), mistake_(mistake) {}

    std::string_view kind() const override { return "scores"; }

    Shape shape(Shapes in) const override {
        return {in[0].batch, in[0].planes, in[0].rows, {Axis::Key, in[1].rows.size, in[1].rows.first}};
    }

    Index flops(Shapes in) const override { return checked_product(2, in[0].size(), in[1].rows.size); }

    void forward(Inputs in, const MutableView& out) const override {
        forward_part(in, out, {0, out.shape.batch * out.shape.planes.size}, {0, out.shape.rows.size});
    }

    bool is_large(Inputs in) const override { return is_worth_sharing(shape(std::array{in[0].shape, in[1].shape})); }

    /// A band of queries needs no products with the keys after it.
    Steps<> forward_in_pieces(Inputs in, MutableView out) const override {
        static constexpr Index band = 64;
        const Index rows = out.shape.rows.size;
        const Index bands = (rows + band - 1) / band;
        return each_piece(out.shape.batch * out.shape.planes.size * bands, [=, this](Index piece) {
            const Index first = piece % bands * band;
            forward_part(in, out, {piece / bands, 1}, {first, std::min(band, rows - first)});
        });
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        const Index group = shape.planes.size / pass.in[1].shape.planes.size;
        const Index width = pass.in[0].shape.columns.size;
        const kernels::Product to_queries{shape.rows.size, shape.columns.size, width, false, false, true};
        const kernels::Product to_keys{shape.columns.size, shape.rows.size, width, true, false, true};
        std::vector<float> dy(shape.rows.size * shape.columns.size);
        for (Index plane = 0; plane < shape.batch * shape.planes.size; ++plane) {
            scale_and_mask(shape, width, 0, pass.d_out.plane(0, plane), dy.data());
            for (std::size_t i = 0; cap_ > 0 && i < dy.size(); ++i) {
                const float capped = pass.out.plane(0, plane)[i];
                if (capped != masked) dy[i] *= 1 - capped / cap_ * (capped / cap_);
            }
            kernels::multiply(to_queries, dy.data(), pass.in[1].plane(0, plane / group), pass.d_in[0].plane(0, plane));
            kernels::multiply(to_keys, dy.data(), pass.in[0].plane(0, plane), pass.d_in[1].plane(0, plane / group));
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index query = in[0].shape.rows.first + cell.row;
        const Index key = in[1].shape.rows.first + cell.column;
        if (!visible(query, key)) {
            return explanation(
                expr::constant(masked),
                key > query ? fmt::format("Masked: token {} may not look at the later token {}.", query + 1, key + 1)
                            : fmt::format("Masked: token {} is outside token {}'s window.", key + 1, query + 1));
        }
        const Index width = in[0].shape.columns.size;
        const Index key_plane = cell.plane / (in[0].shape.planes.size / in[1].shape.planes.size);
        std::vector<Expr> terms;
        for (Index i = 0; i < width; ++i) {
            terms.push_back(expr::operand(in, 0, {cell.plane, cell.row, i}) *
                            expr::operand(in, 1, {key_plane, cell.column, i}));
        }
        const Expr score = scaled(expr::sum(std::move(terms)), width);
        const std::string note = fmt::format("The query of token {} times the key of token {}, {}.", query + 1, key + 1,
                                             !mistake_.scaling.empty() ? mistake_.scaling
                                             : scale_ > 0              ? "times this model's scale for scores"
                                                                       : "over the root of the head's width");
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
            if (!visible(out.rows.first + score.row, out.columns.first + score.column)) return;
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
        return explanation(scaled(expr::sum(std::move(terms)), at.in[0].shape.columns.size),
                           fmt::format("For each {} that it was scored against, the score's gradient times that {}{}, "
                                       "scaled as the scores were.",
                                       input == 0 ? "key" : "query", input == 0 ? "key" : "query",
                                       cap_ > 0 ? " and the cap's slope" : ""));
    }

private:
    static constexpr float masked = -std::numeric_limits<float>::infinity();

    bool visible(Index query, Index key) const {
        return mistake_.unmasked || (key <= query && (window_ == 0 || query - key < window_));
    }

    Expr scaled(const Expr& total, Index width) const {
        if (scale_ == 1) return total;
        return scale_ > 0 ? total * expr::constant(scale_)
                          : total / expr::root(expr::constant(static_cast<double>(width)));
    }

    void forward_part(Inputs in, const MutableView& out, Range planes, Range rows) const {
        const Index group = out.shape.planes.size / in[1].shape.planes.size;
        const Index width = in[0].shape.columns.size;
        Shape part = out.shape;
        part.rows = {part.rows.axis, rows.size, part.rows.first + rows.first};
        const Index keys = part.columns.size;
        kernels::Product product{rows.size, width, keys, false, true};
        if (!mistake_.unmasked)
            product.skipped_after = std::clamp<Index>(part.columns.range().end() - part.rows.range().end(), 0, keys);
        for (Index plane = planes.first; plane < planes.end(); ++plane) {
            float* scores = out.plane(0, plane) + rows.first * keys;
            kernels::multiply(product, in[0].plane(0, plane) + rows.first * width, in[1].plane(0, plane / group),
                              scores);
            scale_and_mask(part, width, masked, scores, scores);
            for (Index i = 0; cap_ > 0 && i < rows.size * keys; ++i) {
                if (scores[i] != masked) scores[i] = cap_ * std::tanh(scores[i] / cap_);
            }
        }
    }

    /// One plane, scaled, with `hidden` in its masked cells.
    void scale_and_mask(const Shape& shape, Index width, float hidden, const float* from, float* to) const {
        const float scale = scale_ > 0 ? static_cast<float>(scale_) : 1 / std::sqrt(static_cast<float>(width));
        const Index keys = shape.columns.size;
        for (Index query = shape.rows.first; query < shape.rows.range().end(); ++query, from += keys, to += keys) {
            const Index after_own = query + 1 - shape.columns.first;
            const Index first = window_ == 0 || mistake_.unmasked ? 0 : std::clamp<Index>(after_own - window_, 0, keys);
            const Index end = mistake_.unmasked ? keys : std::clamp<Index>(after_own, 0, keys);
            std::fill(to, to + first, hidden);
            for (Index key = first; key < end; ++key) to[key] = from[key] * scale;
            std::fill(to + end, to + keys, hidden);
        }
    }

    Index window_;
    double scale_;
    float cap_;
    ScoreMistake mistake_;
};

}  // namespace

OpPtr scores(Index window, double scale, double cap, ScoreMistake mistake) {
    return std::make_shared<Scores>(window, scale, cap, mistake);
}

}  // namespace blockscope::ops
