#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class SliceColumns final : public Op {
public:
    SliceColumns(Range columns, Index first) : columns_(columns), first_(first) {}

    std::string_view kind() const override { return "slice-columns"; }
    bool regroups() const override { return true; }
    bool takes_halves() const override { return true; }

    Shape shape(Shapes in) const override {
        return {in[0].batch, in[0].planes, in[0].rows, {in[0].columns.axis, columns_.size, first_}};
    }

    void forward(Inputs in, const MutableView& out) const override {
        for (Index row = 0; row < out.shape.all_rows(); ++row) {
            in[0].copy_row(row, columns_, out.row(row).data());
        }
    }

    void backward(const Backward& pass) const override {
        for (Index row = 0; row < pass.out.shape.all_rows(); ++row) {
            kernels::add(columns_.size, pass.d_out.row(row).data(), &pass.d_in[0].row(row)[columns_.first]);
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        return explanation(expr::operand(in, 0, {cell.plane, cell.row, columns_.first + cell.column}),
                           "Cut from a wider matrix, unchanged.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        return at.moved_to({cell.plane, cell.row, cell.column - columns_.first});
    }

private:
    Range columns_;
    Index first_;
};

/// For weights, which have one plane and no batch.
class SliceRows final : public Op {
public:
    explicit SliceRows(Range rows) : rows_(rows) {}

    std::string_view kind() const override { return "slice-rows"; }
    bool regroups() const override { return true; }
    bool takes_halves() const override { return true; }

    Shape shape(Shapes in) const override {
        return matrix_shape({in[0].rows.axis, rows_.size, in[0].rows.first + rows_.first}, in[0].columns);
    }

    void forward(Inputs in, const MutableView& out) const override {
        for (Index row = 0; row < rows_.size; ++row)
            in[0].copy_row(rows_.first + row, {0, out.shape.columns.size}, out.row(row).data());
    }

    void backward(const Backward& pass) const override {
        kernels::add(pass.out.shape.size(), pass.d_out.data, pass.d_in[0].row(rows_.first).data());
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        return explanation(expr::operand(in, 0, {0, rows_.first + cell.row, cell.column}),
                           "Cut from a taller matrix, unchanged.");
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        return at.moved_to({0, cell.row - rows_.first, cell.column});
    }

private:
    Range rows_;
};

}  // namespace

OpPtr slice_columns(Range columns, Index first) {
    return std::make_shared<SliceColumns>(columns, first);
}

OpPtr slice_rows(Range rows) {
    return std::make_shared<SliceRows>(rows);
}

}  // namespace blockscope::ops
