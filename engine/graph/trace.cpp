#include "engine/graph/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "engine/base/large_pages.h"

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
    return std::static_pointer_cast<float>(allocate_block(floats * Index{sizeof(float)}));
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

Steps<> Trace::run_next(const Graph& graph, std::span<const Index> ids, std::optional<BaseRun> base, NodeId last) {
    const bool has_call = base && base->trace.memory_.size() > memory_.size();
    return run(graph, std::ssize(memory_), ids, has_call ? base : std::nullopt, last);
}

Steps<> Trace::run_again(const Graph& graph, std::span<const Index> ids) {
    const Index call = std::ssize(memory_) - 1;
    if (memory_.at(call).size() > 1) throw std::logic_error("A call that shares values cannot be run again.");
    std::erase_if(applied_,
                  [&](const AppliedIntervention& each) { return graph.calls.at(call).nodes.contains(each.node); });
    return run(graph, call, ids, std::nullopt, no_node);
}

void Trace::share(const Graph& graph, NodeId id, const Trace& base, NodeId twin, bool copies_cache) {
    // The base writes over its copies of the cache as it goes on, so this one is put together if it is ever needed.
    if (copies_cache) released_[id] = std::make_shared<CacheCopy>(graph[id]);
    values_[id] = {graph[id].shape, copies_cache ? nullptr : base.values_[twin].data, base.values_[twin].half};
    for (const AppliedIntervention& each : base.applied_) {
        if (each.node == twin) applied_.emplace_back(each).node = id;
    }
}

/// Gives the nodes of one call their values, in order.
class Trace::CallWriter {
public:
    CallWriter(Trace& trace, const Graph& graph, Index call, std::span<const Index> ids, const BaseRun* base)
        : trace_(trace),
          graph_(graph),
          call_(call),
          nodes_(graph.calls.at(call).nodes),
          ids_(ids),
          base_(base),
          placed_(place_interventions(graph, call, trace.interventions_)),
          twins_(base != nullptr ? trace.twins_in(*base, graph, call, ids, placed_) : std::vector<NodeId>{}) {
        if (call == std::ssize(trace.memory_)) allocate_call();
        next_value_ = trace.memory_.back().front().get();
        next_copy_ = trace.cache_memory_.memory.get();
        trace.values_.resize(nodes_.end());
        trace.released_.resize(nodes_.end());
    }

    /// Says whether the node's op is still to be run, from `in` into `out`.
    bool begin_node(NodeId id) {
        if (is_shared(id)) {
            trace_.share(graph_, id, base_->trace, twins_[id - nodes_.first], copies_cache(id));
            return false;
        }
        const Node& node = graph_[id];
        const Tensor* stored = node.part == Part::Weight ? trace_.weights_.at(node.name).get() : nullptr;
        if (stored != nullptr && stored->shape != node.shape) {
            throw InputError(fmt::format("The weight {} does not have the shape that the model needs.", node.name));
        }
        if (stored != nullptr && is_in_place(id)) {
            trace_.values_[id] = stored->view();
            return false;
        }

        float*& next = copies_cache(id) ? next_copy_ : next_value_;
        out = {node.shape, next};
        next += padded(node.shape.size());
        trace_.values_[id] = {node.shape, out.data};
        if (stored == nullptr && node.part != Part::Tokens) {
            in.clear();
            for (const NodeId input : node.inputs) in.push_back(trace_[input]);
            if (!node.op->takes_halves()) widen_halves(in, widened_);
            return true;
        }
        if (stored != nullptr) {
            stored->view().copy_to(out.data);
        } else {
            std::copy(ids_.begin(), ids_.end(), out.data);
        }
        end_node(id);
        return false;
    }

    /// Before workers share the op that begin_node() has set up. It goes no further ahead than the cache will hold.
    void touch_ahead(NodeId id, Workers& workers) {
        const Index stretch = 2 * workers.size() * large_page_bytes / Index{sizeof(float)};
        if (copies_cache(id) || std::ssize(untouched_) < stretch || next_value_ <= untouched_.data()) return;
        float* const first = std::max(out.data, untouched_.data());
        float* const end = std::to_address(untouched_.end());
        const Index count = std::min<Index>(end - first, next_value_ - first + stretch);
        touch_pages(first, count * Index{sizeof(float)}, workers);
        untouched_ = {first + count, end};
    }

    void end_node(NodeId id) {
        for (auto [each, end] = placed_.equal_range(id); each != end; ++each)
            trace_.applied_.push_back(intervene(id, out, each->second));
    }

    void end_call() {
        for (const NodeId id : earlier_copies_) {
            trace_.released_[id] = std::make_shared<CacheCopy>(graph_[id]);
            trace_.values_[id].data = nullptr;
        }
    }

    std::vector<TensorView> in;
    MutableView out;

private:
    bool is_in_place(NodeId id) const { return graph_[id].part == Part::Weight && !placed_.contains(id); }
    bool copies_cache(NodeId id) const { return call_ > 0 && graph_[id].op->appends() && !placed_.contains(id); }
    bool is_shared(NodeId id) const { return base_ != nullptr && twins_[id - nodes_.first] != no_node; }

    void allocate_call() {
        earlier_copies_ = std::exchange(trace_.in_cache_memory_, {});
        Index floats = 0;
        Index cache_floats = 0;
        for (NodeId id = nodes_.first; id < nodes_.end(); ++id) {
            if (is_shared(id)) continue;
            if (copies_cache(id)) trace_.in_cache_memory_.push_back(id);
            (copies_cache(id) ? cache_floats : floats) += is_in_place(id) ? 0 : padded(graph_[id].shape.size());
        }
        const auto own = std::static_pointer_cast<float>(trace_.call_memory_.take(floats * Index{sizeof(float)}));
        untouched_ = {own.get(), static_cast<std::size_t>(floats)};
        std::vector<Memory>& blocks = trace_.memory_.emplace_back(1, own);
        if (base_ != nullptr) std::ranges::copy(base_->trace.memory_[call_], std::back_inserter(blocks));
        trace_.turn_cache_memory(cache_floats);
    }

    Trace& trace_;
    const Graph& graph_;
    Index call_;
    Range nodes_;
    std::span<const Index> ids_;
    const BaseRun* base_;
    PlacedInterventions placed_;
    std::vector<NodeId> twins_;
    std::vector<NodeId> earlier_copies_;
    std::vector<Tensor> widened_;
    /// The end of the call's fresh memory, whose pages touch_ahead() has not asked for.
    std::span<float> untouched_;
    float* next_value_ = nullptr;
    float* next_copy_ = nullptr;
};

Steps<> Trace::run(const Graph& graph, Index call, std::span<const Index> ids, std::optional<BaseRun> base,
                   NodeId last) {
    CallWriter writer(*this, graph, call, ids, base ? &*base : nullptr);
    const Range nodes = graph.calls[call].nodes;
    for (NodeId id = nodes.first; id <= (last == no_node ? nodes.last() : last); ++id) {
        if (!writer.begin_node(id)) continue;
        const Op& op = *graph[id].op;
        if (op.is_large(writer.in)) {
            Workers* const workers = co_await LentWorkers();
            if (workers != nullptr) writer.touch_ahead(id, *workers);
            co_await op.forward_in_pieces(writer.in, writer.out);
        } else {
            op.forward(writer.in, writer.out);
        }
        ++ops_run_;
        writer.end_node(id);
        co_await Pause();
    }
    writer.end_call();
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
