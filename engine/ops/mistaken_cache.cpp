#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/mistaken_ops.h"

namespace blockscope::ops {
namespace {

class FirstRows final : public Op {
public:
    explicit FirstRows(Index count) : count_(count) {}

    std::string_view kind() const override { return "first-rows"; }
    bool regroups() const override { return true; }
    Shape shape(Shapes in) const override { return {in[0].batch, in[0].planes, {Axis::Token, count_}, in[0].columns}; }

    void forward(Inputs in, const MutableView& out) const override {
        for_each_run(in, [&](Index input, Index plane, Index offset, Index size) {
            std::copy_n(in[input].plane(0, plane), size, out.plane(0, plane) + offset);
        });
    }

    void backward(const Backward& pass) const override {
        for_each_run(pass.in, [&](Index input, Index plane, Index offset, Index size) {
            kernels::add(size, pass.d_out.plane(0, plane) + offset, pass.d_in[input].plane(0, plane));
        });
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        Cell source = cell;
        Index input = 0;
        while (source.row >= in[input].shape.rows.size) source.row -= in[input++].shape.rows.size;
        return explanation(expr::operand(in, input, source),
                           "What lies at this place of the one cache, whichever pass and token put it there.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        Cell moved = cell;
        for (const TensorView& before : at.in.first(input)) moved.row += before.shape.rows.size;
        return at.moved_to(moved);
    }

private:
    /// Calls visit(input, plane, its offset in the result's plane, how many numbers fit there).
    template <class Visit>
    void for_each_run(Inputs in, const Visit& visit) const {
        const Shape& shape = in[0].shape;
        for (Index input = 0, row = 0; row < count_; row += in[input++].shape.rows.size) {
            const Index rows = std::min(in[input].shape.rows.size, count_ - row);
            for (Index plane = 0; plane < shape.batch * shape.planes.size; ++plane)
                visit(input, plane, row * shape.columns.size, rows * shape.columns.size);
        }
    }

    Index count_;
};

}  // namespace

OpPtr first_rows(Index count) {
    return std::make_shared<FirstRows>(count);
}

}  // namespace blockscope::ops
