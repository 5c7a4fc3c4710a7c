#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class Concatenate final : public Op {
public:
    explicit Concatenate(Index first) : first_(first) {}

    std::string_view kind() const override { return "concatenate"; }
    bool regroups() const override { return true; }
    bool takes_halves() const override { return true; }

    Shape shape(Shapes in) const override {
        Shape whole{in[0].batch, in[0].planes, in[0].rows, {Axis::Column, 0, first_}};
        for (const Shape& piece : in) whole.columns.size = checked_sum(whole.columns.size, piece.columns.size);
        return whole;
    }

    void forward(Inputs in, const MutableView& out) const override {
        for (Index row = 0; row < out.shape.all_rows(); ++row) {
            float* to = out.row(row).data();
            for (const TensorView& piece : in) to = piece.copy_row(row, {0, piece.shape.columns.size}, to);
        }
    }

    void backward(const Backward& pass) const override {
        for (Index row = 0; row < pass.out.shape.all_rows(); ++row) {
            const float* from = pass.d_out.row(row).data();
            for (const MutableView& piece : pass.d_in) {
                kernels::add(piece.shape.columns.size, from, piece.row(row).data());
                from += piece.shape.columns.size;
            }
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        Cell source = cell;
        Index input = 0;
        while (source.column >= in[input].shape.columns.size) source.column -= in[input++].shape.columns.size;
        return explanation(expr::operand(in, input, source), "The pieces are laid side by side; no number changes.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        Cell moved = cell;
        for (const TensorView& before : at.in.first(input)) moved.column += before.shape.columns.size;
        return at.moved_to(moved);
    }

    bool adds(Index /*input*/) const override { return true; }

    void carry(Inputs in, Index input, Index /*row*/, std::vector<float>& part) const override {
        for (Index other = 0; other < std::ssize(in); ++other) {
            if (other != input) part.insert(other < input ? part.begin() : part.end(), in[other].shape.columns.size, 0);
        }
    }

private:
    Index first_;
};

}  // namespace

OpPtr concatenate(Index first) {
    return std::make_shared<Concatenate>(first);
}

}  // namespace blockscope::ops
