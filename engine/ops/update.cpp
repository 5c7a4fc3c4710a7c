#include <cmath>

#include "engine/ops/after_forward.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class Update final : public AfterForward {
public:
    Update(const Descent& descent, bool decays)
        : adam_(descent.rule == UpdateRule::AdamW), rate_(descent.rate), decay_(adam_ && decays ? 0.01 : 0) {}

    std::string_view kind() const override { return "update"; }
    Shape shape(Shapes in) const override { return in[0]; }

    void forward(Inputs in, const MutableView& out) const override {
        const Index count = out.shape.size();
        for (Index i = 0; i < count; ++i) {
            const double gradient = in[1].data[i];
            const double direction = adam_ ? gradient / (std::abs(gradient) + epsilon) : gradient;
            out.data[i] = static_cast<float>(in[0].data[i] * (1 - rate_ * decay_) - rate_ * direction);
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        Expr weight = expr::operand(in, 0, cell);
        const Expr gradient = expr::operand(in, 1, cell);
        const Expr rate = expr::constant(rate_);
        if (!adam_) return explanation(weight - rate * gradient, "The weight, less the rate times its gradient.");
        if (decay_ > 0) weight = std::move(weight) * (expr::constant(1) - rate * expr::constant(decay_));
        return explanation(
            weight - rate * gradient / (expr::root(expr::square(gradient)) + expr::constant(epsilon)),
            std::string(
                "AdamW's first step divides the gradient by its own size, so the weight moves by about the rate") +
                (decay_ > 0 ? ". Weight decay shrinks it a little too." : "."));
    }

private:
    static constexpr double epsilon = 1e-8;

    bool adam_;
    double rate_;
    double decay_;
};

}  // namespace

OpPtr update(const Descent& descent, bool decays) {
    return std::make_shared<Update>(descent, decays);
}

}  // namespace blockscope::ops
