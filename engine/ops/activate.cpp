#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/kernels/kernels.h"
#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"

namespace blockscope::ops {
namespace {

using expr::apply;
using expr::constant;
using Function = Expr::Function;

// Each curve gives its value and its slope twice: as code, and as arithmetic to show. Rectifiers and self-gates are
// kernels.

Expr logistic(const Expr& x) {
    return constant(1) / (constant(1) + apply(Function::Exp, -x));
}

float logistic(float x) {
    return 1 / (1 + std::exp(-x));
}

struct Relu {
    static constexpr std::string_view kind = "relu";
    static constexpr std::string_view note = "ReLU keeps a positive number and turns a negative one into 0.";
    static constexpr bool squared = false;
    static Expr working(const Expr& x) { return apply(Function::Positive, x); }
    static Expr slope_at(const Expr& x, Explanation& /*lines*/) { return constant(x.value > 0 ? 1 : 0); }
};

struct ReluSquared {
    static constexpr std::string_view kind = "relu2";
    static constexpr std::string_view note = "Squared ReLU turns a negative number into 0 and squares a positive one.";
    static constexpr bool squared = true;
    static Expr working(const Expr& x) { return expr::square(Relu::working(x)); }
    static Expr slope_at(const Expr& x, Explanation& /*lines*/) { return constant(2) * Relu::working(x); }
};

struct Gelu {
    static constexpr std::string_view kind = "gelu";
    static constexpr std::string_view note =
        "GELU scales a number by the chance that a standard normal draw is below it.";
    static float value(float x) { return 0.5F * x * (1 + std::erf(x / std::numbers::sqrt2_v<float>)); }
    static float derivative(float x) {
        const float density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi_v<float>);
        return 0.5F * (1 + std::erf(x / std::numbers::sqrt2_v<float>)) + x * density;
    }
    static Expr working(const Expr& x) {
        return constant(0.5) * x * (constant(1) + apply(Function::Erf, x / expr::root(constant(2))));
    }
    static Expr slope_at(const Expr& x, Explanation& /*lines*/) {
        return constant(0.5) * (constant(1) + apply(Function::Erf, x / expr::root(constant(2)))) +
               x * apply(Function::Exp, -(expr::square(x) / constant(2))) / expr::root(constant(2 * std::numbers::pi));
    }
};

struct GeluTanh {
    static constexpr std::string_view kind = "gelu-tanh";
    static constexpr std::string_view note = "GELU in its tanh approximation; 0.797885 is √(2/π).";
    static constexpr float slope = 0.7978845608F;
    static constexpr float cubic = 0.044715F;
    /// (1 + tanh u) / 2 is the sigmoid of 2u.
    static constexpr float gate_linear = 2 * slope;
    static constexpr float gate_cubic = 2 * slope * cubic;
    static float derivative(float x) {
        const float tanh = std::tanh(slope * (x + cubic * x * x * x));
        return 0.5F * (1 + tanh + x * (1 - tanh * tanh) * slope * (1 + 3 * cubic * x * x));
    }
    static Expr working(const Expr& x) {
        const Expr inner = constant(slope) * (x + constant(cubic) * x * expr::square(x));
        return constant(0.5) * x * (constant(1) + apply(Function::Tanh, inner));
    }
    static Expr slope_at(const Expr& x, Explanation& lines) {
        const Expr t =
            lines.define("t", apply(Function::Tanh, constant(slope) * (x + constant(cubic) * x * expr::square(x))));
        const Expr inner_slope = constant(slope) * (constant(1) + constant(3 * cubic) * expr::square(x));
        return constant(0.5) * (constant(1) + t + x * (constant(1) - expr::square(t)) * inner_slope);
    }
};

struct Silu {
    static constexpr std::string_view kind = "silu";
    static constexpr std::string_view note = "SiLU scales a number by its own sigmoid.";
    static constexpr float gate_linear = 1;
    static constexpr float gate_cubic = 0;
    static float derivative(float x) { return logistic(x) * (1 + x * logistic(-x)); }
    static Expr working(const Expr& x) { return x / (constant(1) + apply(Function::Exp, -x)); }
    static Expr slope_at(const Expr& x, Explanation& lines) {
        const Expr gate = lines.define("sigmoid", logistic(x));
        return gate * (constant(1) + x * (constant(1) - gate));
    }
};

struct Sigmoid {
    static constexpr std::string_view kind = "sigmoid";
    static constexpr std::string_view note = "The sigmoid squeezes a number to between 0 and 1.";
    static float value(float x) { return logistic(x); }
    static float derivative(float x) { return logistic(x) * logistic(-x); }
    static Expr working(const Expr& x) { return logistic(x); }
    static Expr slope_at(const Expr& x, Explanation& /*lines*/) { return logistic(x) * logistic(-x); }
};

template <class Curve>
concept Rectifier = requires {
    Curve::squared;
};

template <class Curve>
concept SelfGate = requires {
    Curve::gate_linear;
};

template <class Curve>
class Activate final : public RowWise {
public:
    std::string_view kind() const override { return Curve::kind; }

    void forward(Inputs in, const MutableView& out) const override {
        if constexpr (Rectifier<Curve>) {
            kernels::fastest().rectify(out.shape.size(), Curve::squared, in[0].data, out.data);
        } else if constexpr (SelfGate<Curve>) {
            kernels::fastest().self_gate(out.shape.size(), Curve::gate_linear, Curve::gate_cubic, in[0].data, out.data);
        } else {
            std::transform(in[0].data, in[0].data + out.shape.size(), out.data,
                           [](float x) { return Curve::value(x); });
        }
    }

    void backward(const Backward& pass) const override {
        const Index count = pass.out.shape.size();
        const float* x = pass.in[0].data;
        if constexpr (Rectifier<Curve>) {
            kernels::fastest().rectify_backward(count, Curve::squared, x, pass.d_out.data, pass.d_in[0].data);
        } else {
            for (Index i = 0; i < count; ++i) pass.d_in[0].data[i] += Curve::derivative(x[i]) * pass.d_out.data[i];
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        return explanation(Curve::working(expr::operand(in, 0, cell)), std::string(Curve::note));
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        Explanation working;
        const Expr x = at.input(0, cell);
        const Expr slope = Curve::slope_at(x, working);
        if (slope.kind == Expr::Kind::Constant) {
            return explanation(at.d_out(cell) * slope, x.value > 0 ? "ReLU kept this number, so its gradient passes."
                                                                   : "ReLU gave 0 here, so no gradient passes.");
        }
        return working.conclude(at.d_out(cell) * working.define("slope", slope),
                                "The gradient that arrives, times the curve's slope at this input.");
    }
};

}  // namespace

OpPtr activate(Activation activation) {
    switch (activation) {
        case Activation::Relu: return std::make_shared<Activate<Relu>>();
        case Activation::ReluSquared: return std::make_shared<Activate<ReluSquared>>();
        case Activation::Gelu: return std::make_shared<Activate<Gelu>>();
        case Activation::GeGlu:
        case Activation::GeluTanh: return std::make_shared<Activate<GeluTanh>>();
        case Activation::SwiGlu: break;
    }
    return std::make_shared<Activate<Silu>>();
}

OpPtr sigmoid() {
    return std::make_shared<Activate<Sigmoid>>();
}

}  // namespace blockscope::ops
