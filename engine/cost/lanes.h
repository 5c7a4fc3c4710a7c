#pragma once

#include <vector>

#include "engine/graph/graph.h"

namespace blockscope {

/// A run of a block's steps that the devices share out in the same way.
struct Stretch {
    enum class Kind {
        /// Every device does the same work on the same numbers, so the graph holds it once.
        Replicated,
        /// Each device works on its own shard.
        Sharded,
        AllReduce,
    };
    Kind kind = Kind::Replicated;
    /// Steps in the order in which they run: one lane per device if sharded, and otherwise one for all.
    std::vector<std::vector<NodeId>> lanes;
};

/// Every step of the block, once. On one device the block is a single replicated stretch.
std::vector<Stretch> block_lanes(const Graph& graph, const BlockRecord& block);

/// A ring all-reduce cuts the tensor into one chunk per device. In each hop every device sends one chunk to its
/// neighbour: devices − 1 hops to sum the chunks, and as many again to hand the sums round.
struct RingTraffic {
    /// One device's partial sum.
    Index tensor_bytes = 0;
    Index hops = 0;
    /// Sent by all the devices together: hops · tensor_bytes.
    Index total_bytes = 0;
    /// Their mean, which is a fraction where the chunks are uneven.
    double bytes_per_device = 0;
};

/// For a node whose part is Part::AllReduce.
RingTraffic ring_traffic(const Node& all_reduce, Index bytes_per_value);

}  // namespace blockscope
