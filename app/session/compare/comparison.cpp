#include "app/session/compare/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "app/session/runs/focus.h"
#include "app/session/runs/part_traits.h"

namespace blockscope {
namespace {

/// The sizes that two models must share for a tensor's cells to correspond.
std::string deciding_sizes(const Run& run, const Node& node) {
    const Spec& spec = run.spec();
    if (node.is_weight()) return fmt::format("{}x{}", node.shape.rows.size, node.shape.columns.size);
    using Layout = PartTraits::Layout;
    switch (traits_of(node).layout) {
        case Layout::TokenIds: return std::to_string(spec.vocabulary);
        case Layout::HeadsSideBySide:
        case Layout::PlanePerHead:
        case Layout::PooledHeads:
            return fmt::format("{}/{}x{} {}", spec.heads, spec.kv_heads, spec.head_width,
                               spec.has_latent() ? spec.latent.cached_width() : 0);
        case Layout::FfnColumns: return std::to_string(spec.ffn_width);
        case Layout::Columns: break;
    }
    return std::to_string(node.shape.columns.size);
}

/// A node as a piece of a tensor of the model, which is the same whatever the plan.
struct ModelPiece {
    std::string tensor;
    /// Where in that tensor the node's own corner lies.
    Cell origin;
};

ModelPiece piece_of(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    const Shape& shape = node.shape;
    if (node.is_weight()) return {fmt::format("{} {}", node.name, deciding_sizes(run, node)), {}};

    const PartTraits traits = traits_of(node);
    Cell origin{shape.planes.first, shape.rows.first, shape.columns.first};
    if (traits.layout == PartTraits::Layout::PlanePerHead) {
        // What the cache keeps has no place of its own, but its projection has.
        const Index head = std::max(node.place.head, run.graph()[carried_node(run.graph(), id)].place.head);
        if (head >= 0) origin.plane = head / heads_per_plane(run, id);
        if (shape.columns.axis != Axis::Key) origin.column = 0;
    }
    // A device's partial sum or fused result is no piece of the whole: only the same device of as many has it too.
    std::string name = node.unsplit_name();
    if (node.place.device >= 0 && traits.private_to_device)
        name += fmt::format(" {} of {}", node.place.device, run.plan().devices);
    return {fmt::format("{}@{} {}", name, node.place.call, deciding_sizes(run, node)), origin};
}

/// A run's nodes by the tensors that they are pieces of.
struct PieceIndex {
    explicit PieceIndex(const Run& of) : run(of) {
        const Graph& graph = run.graph();
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            pieces.push_back(piece_of(run, id));
            nodes[pieces.back().tensor].push_back(id);
        }
        // What a branch reads and writes has one name in every wiring, whichever op makes it.
        for (std::size_t call = 0; call < graph.calls.size(); ++call) {
            for (const auto& [alias, id] : graph.calls[call].aliases) {
                if (!graph[id].in_branch()) continue;
                aliases[id] = fmt::format("{}@{} {}", alias, call, deciding_sizes(run, graph[id]));
                nodes[aliases[id]].push_back(id);
            }
        }
    }

    /// The other run's nodes that hold some of the same tensor; null if there are none.
    const std::vector<NodeId>* matches_in(const PieceIndex& other, NodeId id) const {
        if (const auto same = other.nodes.find(pieces[id].tensor); same != other.nodes.end()) return &same->second;
        if (const auto alias = aliases.find(id); alias != aliases.end()) {
            if (const auto same = other.nodes.find(alias->second); same != other.nodes.end()) return &same->second;
        }
        const Node& node = run.graph()[id];
        return traits_of(node).mutes ? matches_in(other, node.inputs[0]) : nullptr;
    }

    const Run& run;
    std::vector<ModelPiece> pieces;
    std::unordered_map<NodeId, std::string> aliases;
    std::unordered_map<std::string, std::vector<NodeId>> nodes;
};

Cell shifted(const Cell& cell, const Cell& by) {
    return {cell.plane + by.plane, cell.row + by.row, cell.column + by.column};
}

/// The rest of a row. For a weight in half precision it lies in `copy`.
const float* floats_from(const TensorView& tensor, const Cell& start, std::vector<float>& copy) {
    if (tensor.half == nullptr) return tensor.address(start);
    copy = tensor.copy_row(start.row);
    return &copy[start.column];
}

void measure_row(TensorGap& gap, const TensorView& own, const TensorView& other, const TensorGap::Overlap& overlap,
                 const Cell& start) {
    const Cell their_start = shifted(start, overlap.shift);
    const Index count = overlap.end.column - start.column;
    gap.compared += count;
    // Runs of one model share its weights' memory, and that of all that comes before an intervention.
    if (own.half != nullptr && own.half == other.half && start == their_start) return;
    std::vector<float> our_copy;
    std::vector<float> their_copy;
    const float* const ours = floats_from(own, start, our_copy);
    const float* const theirs = floats_from(other, their_start, their_copy);
    if (ours == theirs) return;
    float largest = 0;
    for (Index i = 0; i < count; ++i) {
        const float size = std::max(std::abs(ours[i]), std::abs(theirs[i]));
        if (size > gap.size && std::isfinite(size)) gap.size = size;
        const float apart = std::abs(value_gap(ours[i], theirs[i]));
        if (apart > 0) ++gap.differing;
        if (apart <= largest) continue;
        largest = apart;
        if (apart <= gap.largest) continue;
        gap.largest = apart;
        gap.worst = {start.plane, start.row, start.column + i};
    }
    if (largest == 0) return;
    const Index row = start.plane * own.shape.rows.size + start.row;
    gap.row_differs.resize(own.shape.all_rows());
    gap.row_differs[row] = true;
    gap.row_largest.resize(own.shape.all_rows());
    gap.row_largest[row] = std::max(gap.row_largest[row], largest);
}

Steps<> measure_tensor(const PieceIndex& own, const PieceIndex& other, NodeId id, TensorGap& gap) {
    constexpr Index cells_between_pauses = 1 << 16;
    Index paused_at = 0;
    const std::vector<NodeId>* matches = own.matches_in(other, id);
    if (matches == nullptr) co_return;
    const TensorView& ours = own.run.trace()[id];
    for (const NodeId match : *matches) {
        const TensorView& theirs = other.run.trace()[match];
        TensorGap::Overlap overlap{match};
        const auto meet = [&](Index Cell::*index, Dim Shape::*dim) {
            overlap.shift.*index = own.pieces[id].origin.*index - other.pieces[match].origin.*index;
            overlap.first.*index = std::max<Index>(0, -(overlap.shift.*index));
            overlap.end.*index = std::min((ours.shape.*dim).size, (theirs.shape.*dim).size - overlap.shift.*index);
            return overlap.first.*index < overlap.end.*index;
        };
        if (!meet(&Cell::plane, &Shape::planes) || !meet(&Cell::row, &Shape::rows) ||
            !meet(&Cell::column, &Shape::columns))
            continue;
        // Devices may hold copies of one KV head; one is enough.
        if (std::any_of(gap.overlaps.begin(), gap.overlaps.end(),
                        [&](const TensorGap::Overlap& known) { return known.first == overlap.first; }))
            continue;
        gap.overlaps.push_back(overlap);
        for (Index plane = overlap.first.plane; plane < overlap.end.plane; ++plane) {
            for (Index row = overlap.first.row; row < overlap.end.row; ++row) {
                measure_row(gap, ours, theirs, overlap, {plane, row, overlap.first.column});
                if (gap.compared - paused_at < cells_between_pauses) continue;
                paused_at = gap.compared;
                co_await Pause();
            }
        }
    }
}

Steps<TensorGaps> measure_tensors(const PieceIndex& own, const PieceIndex& other) {
    TensorGaps gaps(own.pieces.size());
    for (NodeId id = 0; id < std::ssize(own.pieces); ++id) {
        co_await measure_tensor(own, other, id, gaps[id]);
        co_await Pause();
    }
    co_return gaps;
}

NodeId first_differing_step(const Graph& graph, const TensorGaps& gaps, bool real) {
    const auto found = std::find_if(graph.steps.begin(), graph.steps.end(),
                                    [&](NodeId id) { return real ? gaps[id].is_real() : gaps[id].differing > 0; });
    return found == graph.steps.end() ? no_node : *found;
}

}  // namespace

float value_gap(float from, float to) {
    if (from == to || (std::isnan(from) && std::isnan(to))) return 0;
    return std::isnan(to - from) ? INFINITY : to - from;
}

Steps<std::shared_ptr<const Comparison>> compare_runs(const Run& run, const RunPtr& other) {
    const PieceIndex ours(run);
    const PieceIndex theirs(*other);
    TensorGaps own_gaps = co_await measure_tensors(ours, theirs);
    TensorGaps other_gaps = co_await measure_tensors(theirs, ours);
    const auto comparison = std::make_shared<Comparison>(Comparison{other, std::move(own_gaps), std::move(other_gaps)});
    co_return comparison;
}

std::optional<CellRef> counterpart(const TensorGaps& gaps, const CellRef& ref) {
    for (const TensorGap::Overlap& overlap : gaps[ref.node].overlaps) {
        const auto inside = [&](Index Cell::*index) {
            return ref.cell.*index >= overlap.first.*index && ref.cell.*index < overlap.end.*index;
        };
        if (inside(&Cell::plane) && inside(&Cell::row) && inside(&Cell::column))
            return CellRef{overlap.node, shifted(ref.cell, overlap.shift)};
    }
    return std::nullopt;
}

std::optional<Parting> first_parting(const Run& run, const Comparison& comparison, bool real) {
    const NodeId ours = first_differing_step(run.graph(), comparison.forward, real);
    const NodeId theirs = first_differing_step(comparison.other->graph(), comparison.backward, real);
    if (ours == no_node && theirs == no_node) return std::nullopt;
    // An op that only the other run has, such as a mute, can come before any difference in this run's ops.
    const bool theirs_first =
        theirs != no_node && (ours == no_node || comparison.backward[theirs].overlaps.back().node < ours);
    return theirs_first ? Parting{theirs, true} : Parting{ours, false};
}

bool is_changed(const Run& run, NodeId id) {
    return run.with_baseline && run.with_baseline->forward[id].differing > 0;
}

std::optional<float> value_before(const Run& run, const CellRef& ref) {
    if (!is_changed(run, ref.node)) return std::nullopt;
    const std::optional<CellRef> old = counterpart(run.with_baseline->forward, ref);
    if (!old) return std::nullopt;
    const float before = run.with_baseline->other->trace()[old->node].at(old->cell);
    if (value_gap(before, run.trace()[ref.node].at(ref.cell)) == 0) return std::nullopt;
    return before;
}

}  // namespace blockscope
