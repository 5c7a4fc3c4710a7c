#pragma once

#include <map>
#include <span>
#include <string>

#include "engine/graph/graph.h"
#include "engine/ops/replacement.h"

namespace blockscope {

/// Replaces a slice of one tensor before anything reads it. It has no effect on token ids, nor on cells that the run
/// does not have. Several on one tensor apply in their order.
struct Intervention {
    /// A node's name or alias, or a weight's name.
    std::string tensor;
    /// In a tensor of tokens the rows are the tokens' positions, so it holds in whichever call computes them.
    Slice slice;
    Replacement replacement;
};

inline Intervention set_cell(std::string tensor, const Cell& cell, float value) {
    return {std::move(tensor), Slice::of(cell), Constant{value}};
}

/// What of an intervention falls on one node, counted from the node's own corner.
struct PlacedIntervention {
    Slice cells;
    Replacement replacement;
};
using PlacedInterventions = std::multimap<NodeId, PlacedIntervention>;

/// Throws an InputError for a slice that starts below 0, or that reaches beyond its patch.
PlacedInterventions place_interventions(const Graph& graph, Index call, std::span<const Intervention> interventions);

/// What an intervention did to one node of a trace.
struct AppliedIntervention {
    NodeId node = no_node;
    Slice cells;
    Replacement replacement;
    /// The slice's numbers, in the batch's first example.
    Tensor before;
    Tensor after;

    bool covers(NodeId id, const Cell& cell) const { return id == node && cells.contains(cell); }
    /// Whether the new numbers owe nothing to the old.
    bool overwrites() const { return !std::holds_alternative<Multiple>(replacement); }
    /// For a cell that it covers.
    float original(const Cell& cell) const { return before.view().at(cells.from_corner(cell)); }
    float change(const Cell& cell) const { return after.view().at(cells.from_corner(cell)) - original(cell); }
};

/// Carries it out on `values`, which are those of `node`.
AppliedIntervention intervene(NodeId node, const MutableView& values, const PlacedIntervention& intervention);

}  // namespace blockscope
