#include <algorithm>
#include <stdexcept>

#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class Given final : public Op {
public:
    explicit Given(const Shape& shape) : shape_(shape) {}

    std::string_view kind() const override { return "given"; }
    Shape shape(Shapes /*in*/) const override { return shape_; }
    void forward(Inputs /*in*/, const MutableView& out) const override { std::fill_n(out.data, shape_.size(), 0.0F); }

    void backward(const Backward& /*pass*/) const override {}

    Explanation explain(Inputs /*in*/, const Cell& /*cell*/) const override {
        return explanation(expr::constant(0), "A zero that stands in where there is no number.");
    }

    Explanation explain_gradient(const GradientOperands& /*at*/, Index /*input*/, const Cell& /*cell*/) const override {
        throw std::logic_error("What is given has no inputs.");
    }

private:
    Shape shape_;
};

}  // namespace

OpPtr given(const Shape& shape) {
    return std::make_shared<Given>(shape);
}

}  // namespace blockscope::ops
