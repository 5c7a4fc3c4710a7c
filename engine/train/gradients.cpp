#include "engine/train/gradients.h"

#include <algorithm>
#include <utility>

namespace blockscope {

Steps<> Gradients::compute(const Graph& graph, const Trace& trace, NodeId output, std::span<const float> d_output) {
    for (NodeId id = 0; id < std::ssize(held_); ++id) release(id);
    held_.resize(graph.nodes.size());
    std::copy(d_output.begin(), d_output.end(), gradient_for(graph, output).data);

    std::vector<TensorView> in;
    std::vector<Tensor> widened;
    std::vector<MutableView> d_in;
    for (NodeId id = output; id >= 0; --id) {
        const Node& node = graph[id];
        if (held_[id].empty() || node.part == Part::Weight) continue;
        in.clear();
        d_in.clear();
        for (const NodeId input : node.inputs) {
            in.push_back(trace[input]);
            d_in.push_back(gradient_for(graph, input));
        }
        widen_halves(in, widened);
        node.op->backward({in, trace[id], {node.shape, held_[id].data()}, d_in});
        release(id);
        co_await Pause();
    }
}

MutableView Gradients::gradient_for(const Graph& graph, NodeId id) {
    std::vector<float>& values = held_[id];
    if (values.empty()) {
        const auto size = static_cast<std::size_t>(graph[id].shape.size());
        if (auto& spare = spare_[size]; !spare.empty()) {
            values = std::move(spare.back());
            spare.pop_back();
        }
        values.clear();
        values.resize(size);
    }
    return {graph[id].shape, values.data()};
}

void Gradients::release(NodeId id) {
    if (held_[id].empty()) return;
    std::vector<std::vector<float>>& spare = spare_[held_[id].size()];
    spare.push_back(std::exchange(held_[id], {}));
}

}  // namespace blockscope
