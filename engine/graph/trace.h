#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/base/large_pages.h"
#include "engine/graph/intervention.h"
#include "engine/model/weights.h"

namespace blockscope {

class Trace;

/// An earlier run that a trace may take values from. Its graph must come from the same spec and, mutes apart, the same
/// plan.
struct BaseRun {
    const Graph& graph;
    const Trace& trace;
};

/// The value of every node of a graph. Nothing is overwritten, so any step can be looked at again. Copies share values.
///
/// Each decoding call holds the whole KV cache. Only the latest of those copies is stored: an earlier one is put
/// together again from its rows when it is first looked at, so a view of the cache must be asked for anew after
/// run_next().
class Trace {
public:
    /// Weights are read in place, unless an intervention changes them.
    explicit Trace(Weights weights, std::vector<Intervention> interventions = {});

    /// Runs the graph's next call on these token ids: batch × tokens of them. It pauses after each op, and
    /// the trace is of no use unless it is carried to its end.
    ///
    /// With a `base`, a node is computed only if it is or follows a difference from that run, in ids, weights, mutes or
    /// interventions. The others share its memory, and keep it alive once `base` has gone.
    ///
    /// With `last`, the nodes after that one get no values, and no call can follow.
    Steps<> run_next(const Graph& graph, std::span<const Index> ids, std::optional<BaseRun> base = {},
                     NodeId last = no_node);
    /// Runs the latest call again in the same memory, on other ids and on the weights as they now stand. This is for
    /// training: it does overwrite, and copies of the trace see it. It cannot follow a call that had a base.
    Steps<> run_again(const Graph& graph, std::span<const Index> ids);

    /// A stored matrix or embedding may be in half precision; all else is in float32.
    const TensorView& operator[](NodeId id) const {
        return values_[id].data != nullptr ? values_[id] : reassembled(id);
    }
    std::vector<TensorView> inputs(const Node& node) const;
    /// As they are stored, before any intervention.
    const Weights& weights() const { return weights_; }
    const std::vector<Intervention>& interventions() const { return interventions_; }
    /// In the order in which they took effect.
    const std::vector<AppliedIntervention>& applied() const { return applied_; }
    /// Whether an intervention has put a number of its own in this cell.
    bool is_overwritten(NodeId id, const Cell& cell) const;

    /// How many ops it has run, as against shared with a base.
    Index ops_run() const { return ops_run_; }

    /// The arithmetic behind one cell. A cell that is given or overwritten has no operands.
    Explanation explain(const Graph& graph, NodeId id, const Cell& cell) const;

private:
    struct CacheCopy;
    class CallWriter;
    class TwinFinder;
    using Memory = std::shared_ptr<float>;

    struct CacheMemory {
        Memory memory;
        Index floats = 0;
    };

    static Memory allocate(Index floats);
    void turn_cache_memory(Index floats);
    const TensorView& reassembled(NodeId id) const;
    /// For each node of a call, the base's node that is sure to have the same values, or no_node.
    std::vector<NodeId> twins_in(const BaseRun& base, const Graph& graph, Index call, std::span<const Index> ids,
                                 const PlacedInterventions& placed) const;
    void share(const Graph& graph, NodeId id, const Trace& base, NodeId twin, bool copies_cache);
    Steps<> run(const Graph& graph, Index call, std::span<const Index> ids, std::optional<BaseRun> base, NodeId last);

    Weights weights_;
    std::vector<Intervention> interventions_;
    std::vector<AppliedIntervention> applied_;
    std::vector<TensorView> values_;
    /// By call: its own block of memory, and then any that it shares with a base.
    std::vector<std::vector<Memory>> memory_;
    BlockAllocator call_memory_;
    /// For the copies of the cache: the latest call's, and those of the call before, which it reads.
    CacheMemory cache_memory_;
    CacheMemory earlier_cache_memory_;
    std::vector<NodeId> in_cache_memory_;
    /// By node; null but for the copies that are no longer stored.
    std::vector<std::shared_ptr<CacheCopy>> released_;
    Index ops_run_ = 0;
};

}  // namespace blockscope
