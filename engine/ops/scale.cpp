#include <fmt/format.h>

#include <cmath>

#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class Scale final : public Op {
public:
    Scale(double factor, double cap) : factor_(static_cast<float>(factor)), cap_(static_cast<float>(cap)) {}

    std::string_view kind() const override { return cap_ > 0 ? "soft-cap" : "scale"; }
    Shape shape(Shapes in) const override { return in[0]; }

    void forward(Inputs in, const MutableView& out) const override {
        const Index count = out.shape.size();
        for (Index i = 0; i < count; ++i) out.data[i] = factor_ * in[0].data[i];
        for (Index i = 0; cap_ > 0 && i < count; ++i) out.data[i] = cap_ * std::tanh(out.data[i] / cap_);
    }

    void backward(const Backward& pass) const override {
        const Index count = pass.out.shape.size();
        for (Index i = 0; i < count; ++i) {
            const float tanh = cap_ > 0 ? pass.out.data[i] / cap_ : 0;
            pass.d_in[0].data[i] += pass.d_out.data[i] * factor_ * (1 - tanh * tanh);
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        Expr scaled = expr::operand(in, 0, cell);
        if (factor_ != 1) scaled = std::move(scaled) * expr::constant(factor_);
        if (cap_ == 0) return explanation(scaled, "Every number is multiplied by the same fixed factor.");
        const Expr cap = expr::constant(cap_);
        return explanation(cap * expr::apply(Expr::Function::Tanh, scaled / cap),
                           fmt::format("A soft cap hardly changes a small number, and keeps any within ±{:g}.", cap_));
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        const Expr scaled = factor_ == 1 ? at.d_out(cell) : at.d_out(cell) * expr::constant(factor_);
        if (cap_ == 0) return explanation(scaled, "The gradient is multiplied by the same fixed factor.");
        return explanation(scaled * (expr::constant(1) - expr::square(at.out(cell) / expr::constant(cap_))),
                           "The nearer a number came to the cap, the less of its gradient passes.");
    }

    bool adds(Index /*input*/) const override { return cap_ == 0; }

    void carry(Inputs /*in*/, Index /*input*/, Index /*row*/, std::vector<float>& part) const override {
        for (float& value : part) value *= factor_;
    }

private:
    float factor_;
    float cap_;
};

}  // namespace

OpPtr scale(double factor, double cap) {
    return std::make_shared<Scale>(factor, cap);
}

}  // namespace blockscope::ops
