#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class HeadMatMul final : public Op {
public:
    explicit HeadMatMul(bool transposed) : transposed_(transposed) {}

    std::string_view kind() const override { return "head-matmul"; }

    Shape shape(Shapes in) const override {
        const Index outputs = transposed_ ? in[1].rows.size : in[1].columns.size / in[0].planes.size;
        return {in[0].batch, in[0].planes, in[0].rows, {Axis::Column, outputs}};
    }

    Index flops(Shapes in) const override { return checked_product(2, in[0].size(), shape(in).columns.size); }

    void forward(Inputs in, const MutableView& out) const override {
        const kernels::Product product{out.shape.rows.size, in[0].shape.columns.size, out.shape.columns.size, false,
                                       transposed_};
        for (Index head = 0; head < out.shape.planes.size; ++head) {
            const Tensor own = copy_of(in[1], slice_of(in, head));
            for (Index example = 0; example < out.shape.batch; ++example)
                kernels::multiply(product, in[0].plane(example, head), own.values.data(), out.plane(example, head));
        }
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        const Index inputs = pass.in[0].shape.columns.size;
        const kernels::Product to_input{shape.rows.size, shape.columns.size, inputs, false, !transposed_, true};
        for (Index head = 0; head < shape.planes.size; ++head) {
            const Slice slice = slice_of(pass.in, head);
            const Tensor own = copy_of(pass.in[1], slice);
            Tensor d_own(own.shape);
            const kernels::Product to_weight{slice.rows.size, shape.rows.size, slice.columns.size, true, false, true};
            for (Index example = 0; example < shape.batch; ++example) {
                const float* x = pass.in[0].plane(example, head);
                const float* dy = pass.d_out.plane(example, head);
                kernels::multiply(to_input, dy, own.values.data(), pass.d_in[0].plane(example, head));
                kernels::multiply(to_weight, transposed_ ? dy : x, transposed_ ? x : dy, d_own.values.data());
            }
            for (Index row = 0; row < slice.rows.size; ++row)
                kernels::add(slice.columns.size, d_own.view().row(row).data(),
                             &pass.d_in[1].row(row)[slice.columns.first]);
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index first = slice_of(in, cell.plane).columns.first;
        std::vector<Expr> terms;
        for (Index k = 0; k < in[0].shape.columns.size; ++k) {
            const Cell weight = transposed_ ? Cell{0, cell.column, first + k} : Cell{0, k, first + cell.column};
            terms.push_back(expr::operand(in, 0, {cell.plane, cell.row, k}) * expr::operand(in, 1, weight));
        }
        return explanation(expr::sum(std::move(terms)),
                           transposed_ ? "This head's row of the input times one row of its own columns of the weights."
                                       : "This head's row of the input times one of its own columns of the weights.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const override {
        const Shape& out = at.out_shape();
        const Index width = slice_of(at.in, 0).columns.size;
        std::vector<Expr> terms;
        if (input == 0) {
            const Index first = cell.plane * width;
            for (Index k = 0; k < out.columns.size; ++k) {
                const Cell weight = transposed_ ? Cell{0, k, first + cell.column} : Cell{0, cell.column, first + k};
                terms.push_back(at.d_out({cell.plane, cell.row, k}) * at.input(1, weight));
            }
            return explanation(expr::sum(std::move(terms)),
                               "The gradient of each of this head's outputs times the weight between them, added up.");
        }
        const Index head = cell.column / width;
        const Index own = cell.column % width;
        for (Index row = 0; row < out.rows.size; ++row) {
            terms.push_back(at.d_out({head, row, transposed_ ? cell.row : own}) *
                            at.input(0, {head, row, transposed_ ? own : cell.row}));
        }
        return explanation(expr::sum(std::move(terms)), weight_gradient_note);
    }

private:
    static Slice slice_of(Inputs in, Index head) {
        const Index width = in[1].shape.columns.size / in[0].shape.planes.size;
        return {{0, 1}, {0, in[1].shape.rows.size}, {head * width, width}};
    }

    bool transposed_;
};

}  // namespace

OpPtr head_matmul(bool transposed) {
    return std::make_shared<HeadMatMul>(transposed);
}

}  // namespace blockscope::ops
