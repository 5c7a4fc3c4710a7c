#pragma once

#include <stdexcept>

#include "engine/ops/op.h"

namespace blockscope {

/// A step of the loss, the backward pass or the update. No gradient is taken through it.
class AfterForward : public Op {
public:
    void backward(const Backward& /*pass*/) const final { refuse(); }
    Explanation explain_gradient(const GradientOperands& /*at*/, Index /*input*/, const Cell& /*cell*/) const final {
        refuse();
    }

private:
    [[noreturn]] static void refuse() { throw std::logic_error("Only the forward pass has gradients."); }
};

}  // namespace blockscope
