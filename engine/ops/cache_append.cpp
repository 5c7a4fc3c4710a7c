#include <algorithm>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class CacheAppend final : public Op {
public:
    explicit CacheAppend(Index keep) : keep_(keep) {}

    std::string_view kind() const override { return "cache-append"; }
    bool regroups() const override { return true; }
    bool appends() const override { return true; }

    Shape shape(Shapes in) const override {
        Shape held = in.back();
        const Index end = held.rows.range().end();
        held.rows.first = first_token(in[0].rows.first, end);
        held.rows.size = end - held.rows.first;
        return held;
    }

    void forward(Inputs in, const MutableView& out) const override {
        const Index width = out.shape.columns.size;
        for (Index plane = 0; plane < out.shape.batch * out.shape.planes.size; ++plane) {
            float* to = out.plane(0, plane);
            for (const TensorView& piece : in) {
                const Index dropped = dropped_rows(piece.shape, out.shape);
                to =
                    std::copy_n(piece.plane(0, plane) + dropped * width, (piece.shape.rows.size - dropped) * width, to);
            }
        }
    }

    void backward(const Backward& pass) const override {
        const Shape& held = pass.out.shape;
        for (Index plane = 0; plane < held.batch * held.planes.size; ++plane) {
            const float* from = pass.d_out.plane(0, plane);
            for (const MutableView& piece : pass.d_in) {
                const Index dropped = dropped_rows(piece.shape, held);
                const Index count = (piece.shape.rows.size - dropped) * held.columns.size;
                kernels::add(count, from, piece.plane(0, plane) + dropped * held.columns.size);
                from += count;
            }
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index token = first_token(in[0].shape.rows.first, in.back().shape.rows.range().end()) + cell.row;
        Index input = 0;
        while (!in[input].shape.rows.range().contains(token)) ++input;
        return explanation(expr::operand(in, input, {cell.plane, token - in[input].shape.rows.first, cell.column}),
                           input + 1 == std::ssize(in) ? "Stored in the cache as it is."
                                                       : "Already in the cache, so it is not computed again.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        return at.moved_to(
            {cell.plane, at.in[input].shape.rows.first + cell.row - at.out_shape().rows.first, cell.column});
    }

private:
    static Index dropped_rows(const Shape& piece, const Shape& held) {
        return std::clamp<Index>(held.rows.first - piece.rows.first, 0, piece.rows.size);
    }

    Index first_token(Index oldest, Index end) const { return keep_ > 0 ? std::max(oldest, end - keep_) : oldest; }

    Index keep_;
};

}  // namespace

OpPtr cache_append(Index keep) {
    return std::make_shared<CacheAppend>(keep);
}

}  // namespace blockscope::ops
