#include <algorithm>
#include <utility>

#include "engine/ops/after_forward.h"
#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

class Gradient final : public AfterForward {
public:
    Gradient(OpPtr through, Index input) : through_(std::move(through)), input_(input) {}

    std::string_view kind() const override { return "gradient"; }
    Shape shape(Shapes in) const override { return in[input_]; }

    /// An op works out all its inputs' gradients at once. Those of the others are thrown away.
    void forward(Inputs in, const MutableView& out) const override {
        const GradientOperands at(in);
        std::ranges::fill(out.values(), 0.0F);
        std::vector<Tensor> unwanted(at.in.size());
        std::vector<MutableView> d_in;
        for (Index i = 0; i < std::ssize(at.in); ++i) {
            if (i != input_) unwanted[i] = Tensor(in[i].shape);
            d_in.push_back(i == input_ ? out : unwanted[i].mutable_view());
        }
        through_->backward({at.in, at.out_values(), in.back(), d_in});
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        return through_->explain_gradient(GradientOperands(in), input_, cell);
    }

private:
    OpPtr through_;
    Index input_;
};

}  // namespace

OpPtr gradient(OpPtr through, Index input) {
    return std::make_shared<Gradient>(std::move(through), input);
}

}  // namespace blockscope::ops
