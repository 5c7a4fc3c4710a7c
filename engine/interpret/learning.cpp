#include "engine/interpret/learning.h"

#include "engine/interpret/rewire.h"

namespace blockscope {

Steps<Weights> updated_weights(const Inference& run) {
    const Graph& graph = run.graph();
    const Range updates = graph.backward.value().updates;
    Weights weights = run.trace().weights();
    for (NodeId id = updates.first; id < updates.end(); ++id) {
        weights.at(graph[graph[id].mirror.of].name) = std::make_shared<Tensor>(in_floats(run.trace()[id]));
        co_await Pause();
    }
    co_return weights;
}

Steps<double> loss_with_weight(const Inference& run, NodeId weight, Cell cell, float value) {
    std::vector<Intervention> nudge;
    nudge.push_back(set_cell(run.graph()[weight].name, cell, value));
    Steps<Inference> rerun = rerun_with(run, run.plan().mute, std::move(nudge));
    const Inference nudged = co_await rerun;
    co_return prompt_loss(nudged);
}

}  // namespace blockscope
