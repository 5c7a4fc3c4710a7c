#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/base/steps.h"
#include "engine/model/slice.h"
#include "engine/ops/explanation.h"

namespace blockscope {

using Inputs = std::span<const TensorView>;
using Shapes = std::span<const Shape>;

/// One op's values from the forward pass, and the loss's gradient for each of them.
struct Backward {
    Inputs in;
    TensorView out;
    TensorView d_out;
    /// Added to, since other ops may read the same inputs.
    std::span<const MutableView> d_in;
};

/// What the arithmetic of a gradient can refer to: an op's inputs, then its result, then that result's gradient.
class GradientOperands {
public:
    explicit GradientOperands(Inputs all) : in(all.first(all.size() - 2)), all_(all) {}

    Expr input(Index number, const Cell& cell) const { return expr::operand(all_, number, cell); }
    Expr out(const Cell& cell) const { return input(std::ssize(in), cell); }
    Expr d_out(const Cell& cell) const { return input(std::ssize(in) + 1, cell); }
    const TensorView& out_values() const { return all_[in.size()]; }
    const Shape& out_shape() const { return out_values().shape; }

    /// For a number that the op only moved, to this cell of its result; or dropped, if there is no such cell.
    Explanation moved_to(const Cell& cell) const;
    /// For a bias: `d_out` summed down this column.
    Explanation added_to_column(Index column) const;
    /// For a result of shares: each of one row's times its gradient, added up.
    Expr weighted_gradient(Index plane, Index row) const;

    Inputs in;

private:
    Inputs all_;
};

constexpr const char* weight_gradient_note =
    "For each token that used this weight, its output's gradient times the input that it met, added up.";

/// All that there is to know about one kind of operation. Ops hold no values and know nothing of models.
class Op {
public:
    virtual ~Op() = default;

    virtual std::string_view kind() const = 0;
    virtual Shape shape(Shapes in) const = 0;
    /// Writes every cell of `out`.
    virtual void forward(Inputs in, const MutableView& out) const = 0;
    /// Whether the work is enough to be cut into pieces, which other threads can share and between which a run can
    /// stop.
    virtual bool is_large(Inputs /*in*/) const { return false; }
    /// The same as forward() but for rounding.
    virtual Steps<> forward_in_pieces(Inputs in, MutableView out) const { co_return forward(in, out); }
    /// Whether the forward pass takes weights in half precision. If not, it is given copies in float32, as every
    /// backward pass is.
    virtual bool takes_halves() const { return false; }
    virtual void backward(const Backward& pass) const = 0;
    virtual Explanation explain(Inputs in, const Cell& cell) const = 0;
    /// What backward() adds to one cell of an input's gradient.
    virtual Explanation explain_gradient(const GradientOperands& at, Index input, const Cell& cell) const = 0;

    /// Matrix products only, with a multiply-add as 2.
    virtual Index flops(Shapes /*in*/) const { return 0; }

    /// Whether it only regroups its inputs' numbers: it cuts them, joins them or pools them by head.
    virtual bool regroups() const { return false; }
    /// Whether the result is its inputs' rows in order, less the oldest. It takes them in any number of pieces.
    virtual bool appends() const { return false; }

    /// The slices of its input that it replaces by zeros, which only a mute does.
    virtual std::span<const Slice> zeroed() const { return {}; }

    /// Whether the result is a sum in which `input` has a term of its own, once a norm's divisor is held fixed.
    virtual bool adds(Index /*input*/) const { return false; }
    /// Turns `part`, a share of one row of an input that the op adds(), into its share of that row of the result.
    virtual void carry(Inputs /*in*/, Index /*input*/, Index /*row*/, std::vector<float>& /*part*/) const {}
};

using OpPtr = std::shared_ptr<const Op>;

}  // namespace blockscope
