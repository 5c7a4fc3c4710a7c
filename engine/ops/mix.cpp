#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"

namespace blockscope::ops {
namespace {

class Mix final : public Op {
public:
    std::string_view kind() const override { return "mix"; }
    Shape shape(Shapes in) const override { return {in[0].batch, in[0].planes, in[0].rows, in[1].columns}; }
    Index flops(Shapes in) const override { return checked_product(2, in[0].size(), in[1].columns.size); }

    void forward(Inputs in, const MutableView& out) const override {
        forward_planes(in, out, {0, out.shape.batch * out.shape.planes.size});
    }

    bool is_large(Inputs in) const override { return is_worth_sharing(in[0].shape); }

    Steps<> forward_in_pieces(Inputs in, MutableView out) const override {
        return each_piece(out.shape.batch * out.shape.planes.size, [=](Index plane) {
            forward_planes(in, out, {plane, 1});
        });
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        const Index group = shape.planes.size / pass.in[1].shape.planes.size;
        const Index keys = pass.in[1].shape.rows.size;
        const kernels::Product to_pattern{shape.rows.size, shape.columns.size, keys, false, true, true};
        const kernels::Product to_values{keys, shape.rows.size, shape.columns.size, true, false, true};
        for (Index plane = 0; plane < shape.batch * shape.planes.size; ++plane) {
            const float* dy = pass.d_out.plane(0, plane);
            kernels::multiply(to_pattern, dy, pass.in[1].plane(0, plane / group), pass.d_in[0].plane(0, plane));
            kernels::multiply(to_values, pass.in[0].plane(0, plane), dy, pass.d_in[1].plane(0, plane / group));
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index value_plane = cell.plane / (in[0].shape.planes.size / in[1].shape.planes.size);
        const Index own = in[0].shape.rows.first + cell.row - in[0].shape.columns.first;
        std::vector<Expr> terms;
        for (Index key = 0; key < in[0].shape.columns.size; ++key) {
            const Cell share{cell.plane, cell.row, key};
            if (key > own && in[0].at(share) == 0) continue;
            terms.push_back(expr::operand(in, 0, share) * expr::operand(in, 1, {value_plane, key, cell.column}));
        }
        return explanation(expr::sum(std::move(terms)),
                           "Each visible token's share of attention times its value, added up.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        const Shape& out = at.out_shape();
        const Index group = out.planes.size / at.in[1].shape.planes.size;
        std::vector<Expr> terms;
        if (input == 0) {
            for (Index i = 0; i < out.columns.size; ++i)
                terms.push_back(at.d_out({cell.plane, cell.row, i}) *
                                at.input(1, {cell.plane / group, cell.column, i}));
            return explanation(expr::sum(std::move(terms)),
                               "The gradient of this token's output times the value that this share mixes in.");
        }
        for (Index head = cell.plane * group; head < (cell.plane + 1) * group; ++head) {
            for (Index row = 0; row < out.rows.size; ++row) {
                const Expr share = at.input(0, {head, row, cell.row});
                if (share.value != 0) terms.push_back(at.d_out({head, row, cell.column}) * share);
            }
        }
        return explanation(
            expr::sum(std::move(terms)),
            "For each token that looked at this value, its output's gradient times its share of attention, added up.");
    }

private:
    static void forward_planes(Inputs in, const MutableView& out, Range planes) {
        const Index group = out.shape.planes.size / in[1].shape.planes.size;
        const kernels::Product product{out.shape.rows.size, in[1].shape.rows.size, out.shape.columns.size};
        for (Index plane = planes.first; plane < planes.end(); ++plane) {
            kernels::multiply(product, in[0].plane(0, plane), in[1].plane(0, plane / group), out.plane(0, plane));
        }
    }
};

}  // namespace

OpPtr mix() {
    return std::make_shared<Mix>();
}

}  // namespace blockscope::ops
