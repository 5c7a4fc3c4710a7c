#include "app/session/analyses/nudge.h"

#include <algorithm>
#include <cmath>

#include "engine/interpret/learning.h"

namespace blockscope {
namespace {

CellRef steepest_weight(const Run& run) {
    const Graph& graph = run.graph();
    const Range updates = graph.backward.value().updates;
    CellRef steepest{graph[updates.first].mirror.of, {}};
    float largest = 0;
    for (NodeId id = updates.first; id < updates.end(); ++id) {
        const std::span<const float> gradient = run.trace()[graph[id].inputs[1]].values();
        const Index columns = graph[id].shape.columns.size;
        for (Index at = 0; at < std::ssize(gradient); ++at) {
            if (!(std::abs(gradient[at]) > largest)) continue;
            largest = std::abs(gradient[at]);
            steepest = {graph[id].mirror.of, {0, at / columns, at % columns}};
        }
    }
    return steepest;
}

Steps<std::vector<double>> losses_round(RunPtr run, CellRef weight) {
    const float value = run->trace()[weight.node].at(weight.cell);
    const double reach = nudge_reach(*run, weight);
    std::vector<double> losses;
    for (Index tenths = -max_nudge_tenths; tenths <= max_nudge_tenths; ++tenths) {
        const double loss =
            co_await loss_with_weight(run->inference, weight.node, weight.cell,
                                      value + static_cast<float>(reach * static_cast<double>(tenths) / 10));
        losses.push_back(loss);
    }
    co_return losses;
}

}  // namespace

double nudge_reach(const Run& run, const CellRef& weight) {
    const double slope = std::abs(run.trace()[run.graph().backward.value().gradient_of[weight.node]].at(weight.cell));
    return slope > 5 && std::isfinite(slope) ? std::pow(10.0, -std::ceil(std::log10(slope / 5))) : 1;
}

CellRef weight_to_nudge(const View& view) {
    const Graph& graph = view.graph();
    CellRef inspected = view.focus.trail.back();
    if (graph[inspected.node].is_backward()) inspected.node = graph[inspected.node].mirror.of;
    inspected = stored_cell(view.run, inspected);
    if (graph[inspected.node].part == Part::Weight && graph.backward.value().gradient_of[inspected.node] != no_node)
        return inspected;
    return *view.run.remember("steepest weight", [&] { return steepest_weight(view.run); });
}

Finding<std::vector<double>> nudged_losses(const View& view, const CellRef& weight) {
    const Request& request = view.run.request;
    return view.run.results.ask<std::vector<double>>(
        view.scheduler_if(!request.is_quick() || request.estimate.flops > 5'000'000),
        {"nudged losses", address_of(view.graph(), weight), 64},
        [run = view.run.shared_from_this(), weight] { return losses_round(run, weight); });
}

}  // namespace blockscope
