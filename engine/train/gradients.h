#pragma once

#include <map>
#include <vector>

#include "engine/base/steps.h"
#include "engine/graph/trace.h"

namespace blockscope {

/// Reverse-mode differentiation of a trace. It keeps its memory from one use to the next.
class Gradients {
public:
    /// Works back from `d_output`, the loss's gradient for the node `output`, through every call that led to it.
    Steps<> compute(const Graph& graph, const Trace& trace, NodeId output, std::span<const float> d_output);

    /// The gradient for a stored weight; empty if the loss does not depend on it.
    std::span<const float> of(NodeId weight) const { return held_[weight]; }

private:
    MutableView gradient_for(const Graph& graph, NodeId id);
    void release(NodeId id);

    std::vector<std::vector<float>> held_;
    /// By size. A node's gradient is needed only until its op has run backward, so a few buffers serve all.
    std::map<std::size_t, std::vector<std::vector<float>>> spare_;
};

}  // namespace blockscope
