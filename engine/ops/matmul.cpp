#include <fmt/core.h>

#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class MatMul final : public Op {
public:
    explicit MatMul(bool transposed) : transposed_(transposed) {}

    std::string_view kind() const override { return "matmul"; }
    bool takes_halves() const override { return true; }
    Shape shape(Shapes in) const override { return {in[0].batch, in[0].planes, in[0].rows, outputs(in[1])}; }
    Index flops(Shapes in) const override { return checked_product(2, in[0].size(), outputs(in[1]).size); }

    void forward(Inputs in, const MutableView& out) const override {
        forward_columns(in, out, {0, out.shape.columns.size});
    }

    bool is_large(Inputs in) const override {
        return in[1].shape.size() >= Index{1} << (in[1].half != nullptr ? 16 : 18);
    }

    /// The values are the same with any number of threads.
    Steps<> forward_in_pieces(Inputs in, MutableView out) const override {
        if (in[1].half != nullptr) return forward_by_panels(in, out);
        if (out.shape.all_rows() == 1 && !transposed_) return forward_by_inputs(in, out);
        constexpr Index width = 192;
        const Index columns = out.shape.columns.size;
        return each_piece((columns + width - 1) / width, [=, this](Index piece) {
            forward_columns(in, out, {piece * width, std::min(Index{width}, columns - piece * width)});
        });
    }

    void backward(const Backward& pass) const override {
        const Index rows = pass.out.shape.all_rows();
        const Index inputs = pass.in[0].shape.columns.size;
        const Index columns = pass.out.shape.columns.size;
        const float* x = pass.in[0].data;
        const float* dy = pass.d_out.data;
        // dx = dy · Wᵀ and dW = xᵀ · dy
        kernels::multiply({rows, columns, inputs, false, !transposed_, true}, dy, pass.in[1].data, pass.d_in[0].data);
        if (transposed_) {
            kernels::multiply({columns, rows, inputs, true, false, true}, dy, x, pass.d_in[1].data);
        } else {
            kernels::multiply({inputs, rows, columns, true, false, true}, x, dy, pass.d_in[1].data);
        }
        for (Index row = 0; pass.in.size() > 2 && row < rows; ++row) {
            kernels::add(columns, dy + row * columns, pass.d_in[2].data);
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        std::vector<Expr> terms;
        for (Index k = 0; k < in[0].shape.columns.size; ++k) {
            const Cell weight = transposed_ ? Cell{0, cell.column, k} : Cell{0, k, cell.column};
            terms.push_back(expr::operand(in, 0, {cell.plane, cell.row, k}) * expr::operand(in, 1, weight));
        }
        if (in.size() > 2) terms.push_back(expr::operand(in, 2, {0, 0, cell.column}));
        return explanation(
            expr::sum(std::move(terms)),
            fmt::format("This token's row of the input times {} {} of the weights{}.", transposed_ ? "row" : "column",
                        outputs(in[1].shape).first + cell.column, in.size() > 2 ? ", plus that column's bias" : ""));
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        if (input == 2) return at.added_to_column(cell.column);
        const Shape& out = at.out_shape();
        std::vector<Expr> terms;
        if (input == 0) {
            for (Index k = 0; k < out.columns.size; ++k) {
                const Cell weight = transposed_ ? Cell{0, k, cell.column} : Cell{0, cell.column, k};
                terms.push_back(at.d_out({cell.plane, cell.row, k}) * at.input(1, weight));
            }
            return explanation(
                expr::sum(std::move(terms)),
                "This number went into every output. Each output's gradient times the weight between them, added up.");
        }
        const auto [from, to] = transposed_ ? std::pair(cell.column, cell.row) : std::pair(cell.row, cell.column);
        for (Index plane = 0; plane < out.planes.size; ++plane) {
            for (Index row = 0; row < out.rows.size; ++row)
                terms.push_back(at.d_out({plane, row, to}) * at.input(0, {plane, row, from}));
        }
        return explanation(expr::sum(std::move(terms)), weight_gradient_note);
    }

    bool adds(Index input) const override { return input != 1; }

    void carry(Inputs in, Index input, Index /*row*/, std::vector<float>& part) const override {
        if (input != 0) return;
        std::vector<float> result(outputs(in[1].shape).size);
        multiply_by(in[1], product(in, 1, false), part.data(), result.data());
        part = std::move(result);
    }

private:
    void forward_columns(Inputs in, const MutableView& out, Range columns) const {
        const bool biased = in.size() > 2;
        for (Index row = 0; biased && row < out.shape.all_rows(); ++row) {
            std::copy_n(in[2].data + columns.first, columns.size, out.row(row).begin() + columns.first);
        }
        kernels::Product part = product(in, out.shape.all_rows(), biased);
        part.skipped_before = columns.first;
        part.skipped_after = part.columns - columns.end();
        multiply_by(in[1], part, in[0].data, out.data);
    }

    void multiply_by(const TensorView& weight, kernels::Product part, const float* x, float* y) const {
        if (weight.half == nullptr) return kernels::multiply(part, x, weight.data, y);
        part.b_transposed = weight.half->rows_are_outputs != transposed_;
        kernels::fastest().multiply_halves(part, x, weight.half->type, weight.half->panels.get(), y);
    }

    /// No value depends on where the cuts are, so each worker gets as many pieces. One token's are wide, for the kernel
    /// to read several streams at once.
    Steps<> forward_by_panels(Inputs in, MutableView out) const {
        const Workers* const workers = co_await LentWorkers();
        const Index threads = workers != nullptr ? workers->size() : 1;
        const Index columns = out.shape.columns.size;
        const Index panels = (columns + panel_width - 1) / panel_width;
        const Index most_panels = out.shape.all_rows() == 1 ? 48 : 3;
        const Index pieces = std::min(panels, ((panels - 1) / (most_panels * threads) + 1) * threads);
        const auto edge = [&](Index piece) { return std::min(columns, panels * piece / pieces * panel_width); };
        Steps<> products = each_piece(pieces, [&](Index piece) {
            forward_columns(in, out, {edge(piece), edge(piece + 1) - edge(piece)});
        });
        co_await products;
    }

    /// One token's product waits on memory, which is read fastest in order, so each piece is a band of whole rows.
    static Steps<> forward_by_inputs(Inputs in, MutableView out) {
        constexpr Index bands = 8;
        const Index inputs = in[0].shape.columns.size;
        const Index columns = out.shape.columns.size;
        std::vector<float> sums(bands * columns);
        Steps<> products = each_piece(bands, [&](Index band) {
            const Index first = inputs * band / bands;
            kernels::multiply({1, inputs * (band + 1) / bands - first, columns, false, false, true}, in[0].data + first,
                              in[1].data + first * columns, &sums[band * columns]);
        });
        co_await products;
        std::copy_n(sums.begin(), columns, out.data);
        for (Index band = 1; band < bands; ++band) kernels::add(columns, &sums[band * columns], out.data);
        if (in.size() > 2) kernels::add(columns, in[2].data, out.data);
    }

    Dim outputs(const Shape& weight) const { return transposed_ ? weight.rows : weight.columns; }

    kernels::Product product(Inputs in, Index rows, bool accumulate) const {
        return {rows, in[0].shape.columns.size, outputs(in[1].shape).size, false, transposed_, accumulate};
    }

    bool transposed_;
};

}  // namespace

OpPtr matmul(bool transposed) {
    return std::make_shared<MatMul>(transposed);
}

}  // namespace blockscope::ops
