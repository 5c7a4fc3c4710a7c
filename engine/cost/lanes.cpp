#include "engine/cost/lanes.h"

#include <algorithm>

namespace blockscope {

std::vector<Stretch> block_lanes(const Graph& graph, const BlockRecord& block) {
    using enum Stretch::Kind;
    std::vector<Stretch> stretches;
    for (NodeId id = block.nodes.first; id < block.nodes.end(); ++id) {
        const Node& node = graph[id];
        if (!node.is_step()) continue;
        const Stretch::Kind kind = node.part == Part::AllReduce ? AllReduce
                                   : node.place.device < 0      ? Replicated
                                                                : Sharded;
        if (stretches.empty() || kind != stretches.back().kind || kind == AllReduce) stretches.push_back({kind});

        auto& lanes = stretches.back().lanes;
        const Index lane = std::max<Index>(node.place.device, 0);
        if (lane >= std::ssize(lanes)) lanes.resize(lane + 1);
        lanes[lane].push_back(id);
    }
    return stretches;
}

RingTraffic ring_traffic(const Node& all_reduce, Index bytes_per_value) {
    const Index devices = std::ssize(all_reduce.inputs);
    const Index tensor = checked_product(all_reduce.shape.size(), bytes_per_value);
    const Index hops = 2 * (devices - 1);
    const Index total = checked_product(hops, tensor);
    return {tensor, hops, total, static_cast<double>(total) / static_cast<double>(devices)};
}

}  // namespace blockscope
