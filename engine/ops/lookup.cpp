#include <fmt/core.h>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class Lookup final : public Op {
public:
    explicit Lookup(bool by_position) : by_position_(by_position) {}

    std::string_view kind() const override { return "lookup"; }
    bool takes_halves() const override { return true; }
    Shape shape(Shapes in) const override { return {in[0].batch, {}, in[0].rows, in[1].columns}; }

    void forward(Inputs in, const MutableView& out) const override {
        for (Index row = 0; row < out.shape.all_rows(); ++row) {
            in[1].copy_row(table_row(in[0], row), {0, out.shape.columns.size}, out.row(row).data());
        }
    }

    void backward(const Backward& pass) const override {
        for (Index row = 0; row < pass.out.shape.all_rows(); ++row) {
            kernels::add(pass.out.shape.columns.size, pass.d_out.row(row).data(),
                         pass.d_in[1].row(table_row(pass.in[0], row)).data());
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Index row = table_row(in[0], cell.row);
        return explanation(expr::operand(in, 1, {0, row, cell.column}),
                           by_position_ ? fmt::format("Copied from the position table's row for token {}.", row + 1)
                                        : fmt::format("Copied from the embedding table's row for token id {}.", row));
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        std::vector<Expr> terms;
        for (Index row = 0; row < at.out_shape().rows.size; ++row) {
            if (table_row(at.in[0], row) == cell.row) terms.push_back(at.d_out({0, row, cell.column}));
        }
        if (terms.empty()) return explanation(expr::constant(0), "No token of the prompt read this row of the table.");
        return explanation(expr::sum(std::move(terms)),
                           "The gradient of each token that read this row of the table, added up.");
    }

private:
    Index table_row(const TensorView& ids, Index row) const {
        return by_position_ ? ids.shape.rows.first + row % ids.shape.rows.size : static_cast<Index>(ids.data[row]);
    }

    bool by_position_;
};

}  // namespace

OpPtr lookup(bool by_position) {
    return std::make_shared<Lookup>(by_position);
}

}  // namespace blockscope::ops
