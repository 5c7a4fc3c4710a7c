#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"
#include "engine/ops/replacement.h"

namespace blockscope::ops {
namespace {

/// An intervention that is a step of the graph, so that it can be looked at and trained through.
class Mute final : public Op {
public:
    explicit Mute(std::vector<Slice> slices) : muted_(std::move(slices)) {}

    std::string_view kind() const override { return "mute"; }
    Shape shape(Shapes in) const override { return in[0]; }
    std::span<const Slice> zeroed() const override { return muted_; }

    void forward(Inputs in, const MutableView& out) const override { copy_unmuted(in[0], out); }

    void backward(const Backward& pass) const override {
        Tensor passed(pass.out.shape);
        copy_unmuted(pass.d_out, passed.mutable_view());
        kernels::add(passed.shape.size(), passed.values.data(), pass.d_in[0].data);
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Expr input = expr::operand(in, 0, cell);
        if (!is_zeroed(cell)) return explanation(input, "This head is not muted, so the number passes unchanged.");
        return explanation(input * expr::constant(0), "This part is muted: what it computed is thrown away.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        if (!is_zeroed(cell)) return explanation(at.d_out(cell), "This head is not muted, so its gradient passes.");
        return explanation(at.d_out(cell) * expr::constant(0), "This part is muted, so no gradient reaches it.");
    }

    bool adds(Index /*input*/) const override { return true; }

    void carry(Inputs /*in*/, Index /*input*/, Index row, std::vector<float>& part) const override {
        for (Index column = 0; column < std::ssize(part); ++column) {
            if (is_zeroed({0, row, column})) part[column] = 0;
        }
    }

private:
    void copy_unmuted(const TensorView& from, const MutableView& to) const {
        std::ranges::copy(from.values(), to.data);
        for (const Slice& slice : muted_) replace_slice(to, slice, Zeros{});
    }

    bool is_zeroed(const Cell& cell) const {
        return std::ranges::any_of(muted_, [&](const Slice& slice) { return slice.contains(cell); });
    }

    std::vector<Slice> muted_;
};

}  // namespace

OpPtr mute(std::vector<Slice> slices) {
    return std::make_shared<Mute>(std::move(slices));
}

}  // namespace blockscope::ops
