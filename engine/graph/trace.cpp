#include "engine/graph/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "engine/base/large_pages.h"
#include "engine/base/thread_pool.h"

namespace blockscope {
namespace {

/// Every tensor starts at the same alignment, so that its values never depend on what was recorded before it.
constexpr Index alignment_floats = 16;

Index padded(Index floats) {
    return (floats + alignment_floats - 1) / alignment_floats * alignment_floats;
}

Explanation explain_unreplaced(const Graph& graph, const Trace& trace, NodeId id, const Cell& cell) {
    const Expr value = expr::constant(trace[id].at(cell));
    if (graph[id].part == Part::Weight)
        return explanation(value, "A weight: stored in the model, the same for every prompt.");
    if (graph[id].part == Part::Tokens) return explanation(value, "The token's id: its number in the vocabulary.");
    Explanation working = graph[id].op->explain(trace.inputs(graph[id]), cell);
    for (const AppliedIntervention& applied : trace.applied()) {
        if (!applied.covers(id, cell)) continue;
        const float factor = std::get<Multiple>(applied.replacement).factor;
        Expr& result = working.lines.back().expr;
        result = std::move(result) * expr::constant(factor);
        working.note += fmt::format(" An intervention multiplies it by {:.4g}.", factor);
    }
    return working;
}

}  // namespace

struct Trace::CacheCopy {
    explicit CacheCopy(const Node& node) : append(node.op), older(node.inputs.at(0)), fresh(node.inputs.at(1)) {}

    OpPtr append;
    NodeId older;
    NodeId fresh;
    std::once_flag made;
    Memory memory;
    TensorView view;
};

Trace::Memory Trace::allocate(Index floats) {
    constexpr std::align_val_t alignment{alignment_floats * sizeof(float)};
    Memory memory(static_cast<float*>(::operator new(floats * sizeof(float), alignment)),
                  [](float* block) { ::operator delete(block, alignment); });
    prefer_large_pages(memory.get(), floats);
    return memory;
}

void Trace::turn_cache_memory(Index floats) {
    std::swap(cache_memory_, earlier_cache_memory_);
    // Fresh pages cost more than the copying does. A copy of this trace may still be using the old ones.
    if (floats == 0 || (floats <= cache_memory_.floats && cache_memory_.memory.use_count() == 1)) return;
    const Index room = floats + floats / 4;
    cache_memory_ = {allocate(room), room};
}

const TensorView& Trace::reassembled(NodeId id) const {
    if (!released_[id]) return values_[id];
    CacheCopy& copy = *released_[id];
    std::call_once(copy.made, [&] {
        std::vector<TensorView> pieces;
        NodeId oldest = id;
        for (; released_[oldest]; oldest = released_[oldest]->older)
            pieces.push_back(values_[released_[oldest]->fresh]);
        pieces.push_back(values_[oldest]);
        std::reverse(pieces.begin(), pieces.end());
        const Shape& shape = values_[id].shape;
        copy.memory = allocate(shape.size());
        copy.append->forward(pieces, {shape, copy.memory.get()});
        copy.view = {shape, copy.memory.get()};
    });
    return copy.view;
}

Trace::Trace(Weights weights, std::vector<Intervention> interventions)
    : weights_(std::move(weights)), interventions_(std::move(interventions)) {}

void Trace::run_next(const Graph& graph, std::span<const Index> ids, const std::stop_token& stop, const BaseRun* base) {
    const bool has_call = base != nullptr && base->trace.memory_.size() > memory_.size();
    run(graph, std::ssize(memory_), ids, stop, has_call ? base : nullptr);
}

void Trace::run_again(const Graph& graph, std::span<const Index> ids) {
    const Index call = std::ssize(memory_) - 1;
    if (memory_.at(call).size() > 1) throw std::logic_error("A call that shares values cannot be run again.");
    std::erase_if(applied_,
                  [&](const AppliedIntervention& each) { return graph.calls.at(call).nodes.contains(each.node); });
    run(graph, call, ids, {}, nullptr);
}

void Trace::share(const Graph& graph, NodeId id, const Trace& base, NodeId twin, bool copies_cache) {
    // The base writes over its copies of the cache as it goes on, so this one is put together if it is ever needed.
    if (copies_cache) released_[id] = std::make_shared<CacheCopy>(graph[id]);
    values_[id] = {graph[id].shape, copies_cache ? nullptr : base.values_[twin].data};
    for (const AppliedIntervention& each : base.applied_) {
        if (each.node == twin) applied_.emplace_back(each).node = id;
    }
}

void Trace::run(const Graph& graph, Index call, std::span<const Index> ids, const std::stop_token& stop,
                const BaseRun* base) {
    const Range nodes = graph.calls.at(call).nodes;
    const PlacedInterventions placed = place_interventions(graph, call, interventions_);
    const auto in_place = [&](NodeId id) { return graph[id].part == Part::Weight && !placed.contains(id); };
    const auto copies_cache = [&](NodeId id) { return call > 0 && graph[id].op->appends() && !placed.contains(id); };
    const std::vector<NodeId> twins =
        base != nullptr ? twins_in(*base, graph, call, ids, placed) : std::vector<NodeId>{};
    const auto shared = [&](NodeId id) { return base != nullptr && twins[id - nodes.first] != no_node; };

    std::vector<NodeId> earlier_copies;
    if (call == std::ssize(memory_)) {
        earlier_copies = std::exchange(in_cache_memory_, {});
        Index floats = 0;
        Index cache_floats = 0;
        for (NodeId id = nodes.first; id < nodes.end(); ++id) {
            if (shared(id)) continue;
            if (copies_cache(id)) in_cache_memory_.push_back(id);
            (copies_cache(id) ? cache_floats : floats) += in_place(id) ? 0 : padded(graph[id].shape.size());
        }
        std::vector<Memory>& blocks = memory_.emplace_back(1, allocate(floats));
        if (base != nullptr) std::ranges::copy(base->trace.memory_[call], std::back_inserter(blocks));
        turn_cache_memory(cache_floats);
    }
    float* next_value = memory_.back().front().get();
    float* next_copy = cache_memory_.memory.get();

    values_.resize(nodes.end());
    released_.resize(nodes.end());
    std::vector<TensorView> in;
    ThreadPool pool;
    for (NodeId id = nodes.first; id < nodes.end() && !stop.stop_requested(); ++id) {
        if (shared(id)) {
            share(graph, id, base->trace, twins[id - nodes.first], copies_cache(id));
            continue;
        }
        const Node& node = graph[id];
        const Tensor* stored = node.part == Part::Weight ? weights_.at(node.name).get() : nullptr;
        if (stored != nullptr && stored->shape != node.shape) {
            throw InputError(fmt::format("The weight {} does not have the shape that the model needs.", node.name));
        }
        if (stored != nullptr && in_place(id)) {
            values_[id] = stored->view();
            continue;
        }

        float*& next = copies_cache(id) ? next_copy : next_value;
        const MutableView out{node.shape, next};
        next += padded(node.shape.size());
        values_[id] = {node.shape, out.data};
        if (stored != nullptr) {
            std::copy(stored->values.begin(), stored->values.end(), out.data);
        } else if (node.part == Part::Tokens) {
            std::copy(ids.begin(), ids.end(), out.data);
        } else {
            in.clear();
            for (const NodeId input : node.inputs) in.push_back((*this)[input]);
            node.op->forward_with(pool, in, out);
            ++ops_run_;
        }
        for (auto [each, end] = placed.equal_range(id); each != end; ++each)
            applied_.push_back(intervene(id, out, each->second));
    }
    for (const NodeId id : earlier_copies) {
        released_[id] = std::make_shared<CacheCopy>(graph[id]);
        values_[id].data = nullptr;
    }
}

std::vector<TensorView> Trace::inputs(const Node& node) const {
    std::vector<TensorView> in;
    for (const NodeId input : node.inputs) in.push_back((*this)[input]);
    return in;
}

bool Trace::is_overwritten(NodeId id, const Cell& cell) const {
    return std::ranges::any_of(
        applied_, [&](const AppliedIntervention& each) { return each.covers(id, cell) && each.overwrites(); });
}

Explanation Trace::explain(const Graph& graph, NodeId id, const Cell& cell) const {
    std::optional<float> original;
    bool patched = false;
    for (const AppliedIntervention& each : applied_) {
        if (!each.covers(id, cell) || !each.overwrites()) continue;
        if (!original) original = each.original(cell);
        patched = std::holds_alternative<Patch>(each.replacement);
    }
    if (!original) return explain_unreplaced(graph, *this, id, cell);
    return explanation(
        expr::constant((*this)[id].at(cell)),
        fmt::format("{}, in place of {:.4g}.", patched ? "Taken from another run" : "Set by hand", *original));
}

}  // namespace blockscope
