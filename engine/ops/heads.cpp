#include <fmt/core.h>

#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

/// Calls visit(offset in [T, H·w], offset in [H, T, w]) for each run of w numbers that the two layouts share.
template <class Visit>
void for_each_head_row(const Shape& split, const Visit& visit) {
    const Index heads = split.planes.size;
    const Index tokens = split.rows.size;
    for (Index example = 0; example < split.batch; ++example) {
        for (Index head = 0; head < heads; ++head) {
            for (Index token = 0; token < tokens; ++token) {
                visit(((example * tokens + token) * heads + head) * split.columns.size,
                      ((example * heads + head) * tokens + token) * split.columns.size);
            }
        }
    }
}

/// Heads are narrow, so a call for each run would cost more than the run; blocks of four become single instructions.
template <bool Add>
void move_run(Index count, const float* __restrict from, float* __restrict to) {
    Index i = 0;
    for (; i + 4 <= count; i += 4) {
        for (Index j = 0; j < 4; ++j) to[i + j] = Add ? to[i + j] + from[i + j] : from[i + j];
    }
    for (; i < count; ++i) to[i] = Add ? to[i] + from[i] : from[i];
}

class SplitHeads final : public Op {
public:
    explicit SplitHeads(Index head_width) : width_(head_width) {}

    std::string_view kind() const override { return "split-heads"; }
    bool regroups() const override { return true; }

    Shape shape(Shapes in) const override {
        const Dim heads{Axis::Head, in[0].columns.size / width_, in[0].columns.first / width_};
        return {in[0].batch, heads, in[0].rows, {Axis::Column, width_}};
    }

    void forward(Inputs in, const MutableView& out) const override {
        for_each_head_row(
            out.shape, [&](Index wide, Index split) { move_run<false>(width_, in[0].data + wide, out.data + split); });
    }

    void backward(const Backward& pass) const override {
        for_each_head_row(pass.out.shape, [&](Index wide, Index split) {
            move_run<true>(width_, pass.d_out.data + split, pass.d_in[0].data + wide);
        });
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index column = cell.plane * width_ + cell.column;
        return explanation(expr::operand(in, 0, {0, cell.row, column}),
                           fmt::format("Column {} of the wide matrix, regrouped by head; no number changes.",
                                       in[0].shape.columns.first + column));
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        return at.moved_to({cell.column / width_, cell.row, cell.column % width_});
    }

private:
    Index width_;
};

class MergeHeads final : public Op {
public:
    std::string_view kind() const override { return "merge-heads"; }
    bool regroups() const override { return true; }

    Shape shape(Shapes in) const override {
        const Index width = in[0].columns.size;
        return {in[0].batch, {}, in[0].rows, {Axis::Column, in[0].planes.size * width, in[0].planes.first * width}};
    }

    void forward(Inputs in, const MutableView& out) const override {
        const Index width = in[0].shape.columns.size;
        for_each_head_row(
            in[0].shape, [&](Index wide, Index split) { move_run<false>(width, in[0].data + split, out.data + wide); });
    }

    void backward(const Backward& pass) const override {
        const Index width = pass.in[0].shape.columns.size;
        for_each_head_row(pass.in[0].shape, [&](Index wide, Index split) {
            move_run<true>(width, pass.d_out.data + wide, pass.d_in[0].data + split);
        });
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index width = in[0].shape.columns.size;
        return explanation(expr::operand(in, 0, {cell.column / width, cell.row, cell.column % width}),
                           "The heads' outputs are laid side by side; no number changes.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        return at.moved_to({0, cell.row, cell.plane * at.in[0].shape.columns.size + cell.column});
    }
};

}  // namespace

OpPtr split_heads(Index head_width) {
    return std::make_shared<SplitHeads>(head_width);
}

OpPtr merge_heads() {
    return std::make_shared<MergeHeads>();
}

}  // namespace blockscope::ops
