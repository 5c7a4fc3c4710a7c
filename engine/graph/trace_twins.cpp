#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "engine/graph/trace.h"

namespace blockscope {

/// Goes through a call that is yet to run. A node has a twin in the base if that does the same to the same inputs.
class Trace::TwinFinder {
public:
    TwinFinder(const Trace& trace, const Graph& graph, const BaseRun& base, Range nodes)
        : trace_(trace), graph_(graph), base_(base), nodes_(nodes) {}

    /// `candidates` are the nodes of the base's same call. A mute shifts the ids, so they are matched by name.
    std::vector<NodeId> find(Range candidates, std::span<const Index> ids, const PlacedInterventions& placed) {
        std::unordered_map<std::string_view, NodeId> by_name;
        for (NodeId id = candidates.first; id < candidates.end(); ++id) by_name.emplace(base_.graph[id].name, id);
        for (NodeId id = nodes_.first; id < nodes_.end(); ++id) {
            const auto other = by_name.find(graph_[id].name);
            const bool same = other != by_name.end() && same_result(graph_[id], other->second, ids) &&
                              same_interventions(placed, id, other->second);
            twins_.push_back(same ? other->second : no_node);
        }
        return std::move(twins_);
    }

private:
    bool same_result(const Node& node, NodeId other, std::span<const Index> ids) const {
        const Node& theirs = base_.graph[other];
        if (node.part != theirs.part || node.shape != theirs.shape) return false;
        if (node.part == Part::Weight) return trace_.weights_.at(node.name) == base_.trace.weights_.at(node.name);
        if (node.part == Part::Tokens) {
            return std::ranges::equal(ids, base_.trace[other].values(),
                                      [](Index id, float held) { return static_cast<float>(id) == held; });
        }
        return std::ranges::equal(node.op->zeroed(), theirs.op->zeroed()) &&
               std::ranges::equal(node.inputs, theirs.inputs, [this](NodeId a, NodeId b) { return same_values(a, b); });
    }

    bool same_interventions(const PlacedInterventions& placed, NodeId id, NodeId other) const {
        auto [ours, end] = placed.equal_range(id);
        for (const AppliedIntervention& theirs : base_.trace.applied_) {
            if (theirs.node != other) continue;
            if (ours == end || ours->second.cells != theirs.cells ||
                !same_replacement(ours->second.replacement, theirs.replacement))
                return false;
            ++ours;
        }
        return ours == end;
    }

    /// A node of an earlier call is the same if it is in the same memory, or is a copy of the cache whose rows all are.
    bool same_values(NodeId id, NodeId other) const {
        if (nodes_.contains(id)) return twins_[id - nodes_.first] == other;
        while (!same_memory(id, other)) {
            if (!copies_cache(graph_, trace_, id) || !copies_cache(base_.graph, base_.trace, other)) return false;
            const Node& ours = graph_[id];
            const Node& theirs = base_.graph[other];
            if (ours.shape != theirs.shape || !same_memory(ours.inputs.at(1), theirs.inputs.at(1))) return false;
            id = ours.inputs.at(0);
            other = theirs.inputs.at(0);
        }
        return true;
    }

    bool same_memory(NodeId id, NodeId other) const {
        const TensorView& ours = trace_.values_[id];
        const TensorView& theirs = base_.trace.values_[other];
        return ours.half != nullptr ? ours.half == theirs.half : ours.data != nullptr && ours.data == theirs.data;
    }

    static bool copies_cache(const Graph& graph, const Trace& trace, NodeId id) {
        return graph[id].op->appends() && graph[id].place.call > 0 &&
               std::ranges::count(trace.applied_, id, &AppliedIntervention::node) == 0;
    }

    const Trace& trace_;
    const Graph& graph_;
    const BaseRun& base_;
    Range nodes_;
    std::vector<NodeId> twins_;
};

std::vector<NodeId> Trace::twins_in(const BaseRun& base, const Graph& graph, Index call, std::span<const Index> ids,
                                    const PlacedInterventions& placed) const {
    return TwinFinder(*this, graph, base, graph.calls[call].nodes).find(base.graph.calls.at(call).nodes, ids, placed);
}

}  // namespace blockscope
