#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "engine/graph/intervention.h"
#include "engine/model/weights.h"

namespace blockscope {

/// The value of every node of a graph. Nothing is overwritten, so any step can be looked at again. Copies share values.
///
/// Each decoding call holds the whole KV cache. Only the latest of those copies is stored: an earlier one is put
/// together again from its rows when it is first looked at, so a view of the cache must be asked for anew after
/// run_next().
class Trace {
public:
    /// Weights are read in place, unless an intervention changes them.
    explicit Trace(Weights weights, std::vector<Intervention> interventions = {});

    /// Runs the graph's next call on these token ids: batch × tokens of them. `stop` ends it between two ops, and a
    /// trace that was stopped is of no further use.
    void run_next(const Graph& graph, std::span<const Index> ids, const std::stop_token& stop = {});
    /// Runs the latest call again in the same memory, on other ids and on the weights as they now stand. This is for
    /// training: it does overwrite, and copies of the trace see it.
    void run_again(const Graph& graph, std::span<const Index> ids);

    const TensorView& operator[](NodeId id) const {
        return values_[id].data != nullptr ? values_[id] : reassembled(id);
    }
    std::vector<TensorView> inputs(const Node& node) const;
    /// As they are stored, before any intervention.
    const Weights& weights() const { return weights_; }
    /// In the order in which they took effect.
    const std::vector<AppliedIntervention>& applied() const { return applied_; }
    /// Whether an intervention has put a number of its own in this cell.
    bool is_overwritten(NodeId id, const Cell& cell) const;

    /// The arithmetic behind one cell. A cell that is given or overwritten has no operands.
    Explanation explain(const Graph& graph, NodeId id, const Cell& cell) const;

private:
    struct CacheCopy;
    using Memory = std::shared_ptr<float[]>;  // NOLINT(*-avoid-c-arrays)

    struct CacheMemory {
        Memory memory;
        Index floats = 0;
    };

    static Memory allocate(Index floats);
    void turn_cache_memory(Index floats);
    const TensorView& reassembled(NodeId id) const;
    void run(const Graph& graph, Index call, std::span<const Index> ids, const std::stop_token& stop);

    Weights weights_;
    std::vector<Intervention> interventions_;
    std::vector<AppliedIntervention> applied_;
    std::vector<TensorView> values_;
    /// One block of memory per call.
    std::vector<Memory> memory_;
    /// For the copies of the cache: the latest call's, and those of the call before, which it reads.
    CacheMemory cache_memory_;
    CacheMemory earlier_cache_memory_;
    std::vector<NodeId> in_cache_memory_;
    /// By node; null but for the copies that are no longer stored.
    std::vector<std::shared_ptr<CacheCopy>> released_;
};

}  // namespace blockscope
