#include "engine/graph/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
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

/// The edits that fall within this call, by node, with cells counted from the node's own corner.
std::multimap<NodeId, Edit> edits_in_call(const Graph& graph, Index call, const std::vector<Edit>& edits) {
    std::multimap<NodeId, Edit> found;
    for (Edit edit : edits) {
        const NodeId id = graph.find(call, edit.tensor).value_or(no_node);
        if (!graph.calls[call].nodes.contains(id) || graph[id].part == Part::Tokens) continue;
        if (graph[id].shape.rows.axis == Axis::Token) edit.cell.row -= graph[id].shape.rows.first;
        if (holds(graph[id].shape, edit.cell)) found.emplace(id, std::move(edit));
    }
    return found;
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

Trace::Trace(Weights weights, std::vector<Edit> edits) : weights_(std::move(weights)), edits_(std::move(edits)) {}

void Trace::run_next(const Graph& graph, std::span<const Index> ids, const std::stop_token& stop) {
    run(graph, std::ssize(memory_), ids, stop);
}

void Trace::run_again(const Graph& graph, std::span<const Index> ids) {
    const Index call = std::ssize(memory_) - 1;
    std::erase_if(applied_, [&](const AppliedEdit& edit) { return graph.calls.at(call).nodes.contains(edit.node); });
    run(graph, call, ids, {});
}

void Trace::run(const Graph& graph, Index call, std::span<const Index> ids, const std::stop_token& stop) {
    const Range nodes = graph.calls.at(call).nodes;
    const std::multimap<NodeId, Edit> edits = edits_in_call(graph, call, edits_);
    const auto in_place = [&](NodeId id) { return graph[id].part == Part::Weight && !edits.contains(id); };

    const auto copies_cache = [&](NodeId id) { return call > 0 && graph[id].op->appends() && !edits.contains(id); };

    std::vector<NodeId> earlier_copies;
    if (call == std::ssize(memory_)) {
        earlier_copies = std::exchange(in_cache_memory_, {});
        Index floats = 0;
        Index cache_floats = 0;
        for (NodeId id = nodes.first; id < nodes.end(); ++id) {
            if (copies_cache(id)) in_cache_memory_.push_back(id);
            (copies_cache(id) ? cache_floats : floats) += in_place(id) ? 0 : padded(graph[id].shape.size());
        }
        memory_.push_back(allocate(floats));
        turn_cache_memory(cache_floats);
    }
    float* next_value = memory_.back().get();
    float* next_copy = cache_memory_.memory.get();

    values_.resize(nodes.end());
    released_.resize(nodes.end());
    std::vector<TensorView> in;
    ThreadPool pool;
    for (NodeId id = nodes.first; id < nodes.end() && !stop.stop_requested(); ++id) {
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
        }
        for (auto [edit, end] = edits.equal_range(id); edit != end; ++edit) {
            const auto& [tensor, cell, value] = edit->second;
            applied_.push_back({id, cell, out.at(cell)});
            for (Index example = 0; example < node.shape.batch; ++example) {
                MutableView{node.shape, out.plane(example, 0)}.at(cell) = value;
            }
        }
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

Explanation Trace::explain(const Graph& graph, NodeId id, const Cell& cell) const {
    const Expr value = expr::constant((*this)[id].at(cell));
    for (const AppliedEdit& edit : applied_) {
        if (edit.node == id && edit.cell == cell) {
            return explanation(value, fmt::format("Set by hand, in place of {:.4g}.", edit.original));
        }
    }
    if (graph[id].part == Part::Weight)
        return explanation(value, "A weight: stored in the model, the same for every prompt.");
    if (graph[id].part == Part::Tokens) return explanation(value, "The token's id: its number in the vocabulary.");
    return graph[id].op->explain(inputs(graph[id]), cell);
}

}  // namespace blockscope
