#include "engine/graph/graph.h"

#include <algorithm>

namespace blockscope {

std::optional<NodeId> Graph::find(Index call, std::string_view name) const {
    if (Range{0, std::ssize(calls)}.contains(call)) {
        const CallRecord& record = calls[call];
        for (NodeId id = record.nodes.first; id < record.nodes.end(); ++id) {
            if (nodes[id].name == name) return id;
        }
        for (const auto& [alias, id] : record.aliases) {
            if (alias == name) return id;
        }
    }
    if (const auto weight = weights.find(std::string(name)); weight != weights.end()) return weight->second;
    return std::nullopt;
}

Index Graph::flops(NodeId id) const {
    const Node& node = nodes[id];
    if (node.part == Part::ExitGate || node.is_probe()) return 0;
    std::vector<Shape> shapes;
    for (const NodeId input : node.inputs) shapes.push_back(nodes[input].shape);
    return node.op->flops(shapes);
}

Index Graph::flops(Range ids) const {
    Index total = 0;
    for (NodeId id = ids.first; id < ids.end(); ++id) total = checked_sum(total, flops(id));
    return total;
}

Index Graph::count(Range ids, Part part) const {
    return std::count_if(nodes.begin() + ids.first, nodes.begin() + ids.end(),
                         [&](const Node& node) { return node.part == part; });
}

Index Graph::cached_values(Index call) const {
    Index total = 0;
    for (const CacheRecord& held : calls[call].cache) total = checked_sum(total, nodes[held.node].shape.size());
    return total;
}

}  // namespace blockscope
