#pragma once

#include <map>
#include <optional>
#include <vector>

#include "app/session/runs/run.h"
#include "app/session/scene/cell_address.h"

namespace blockscope {

/// A scene's cursor and selection, found in its run. Whatever the scene leaves open or names in vain gets a default.
struct Focus {
    /// The cursor as an index into Graph::steps, and as a node.
    Index step = 0;
    NodeId cursor = no_node;
    Index call = 0;
    /// Past the forward pass, what the cursor mirrors.
    std::optional<Mirror> mirror;
    /// Among the call's blocks: the cursor's own or the one that it mirrors, or else the last one before it, or the
    /// first.
    Index block = 0;

    /// The chosen token's position, and the call and row that hold it.
    Index token = 0;
    Index token_call = 0;
    Index token_row = 0;
    Index head = 0;
    Index logit = 0;

    /// The cells followed so far. The last is the inspected one: by default a cell of the cursor's op.
    std::vector<CellRef> trail;
    Explanation working;
    /// The inspected cell and its operands, and the cells that these are plain copies of. The value is the operand's
    /// input number, or `inspected`.
    std::map<CellRef, Index> lit;
    static constexpr Index inspected = -1;
    /// A sum over a real vocabulary is too long to write down at every change. Then this is one operand of the row
    /// that it reads, and the only one in `lit`; `working` is empty, and long_working() gives it.
    std::optional<CellRef> long_row;

    bool reached(const Graph& graph, NodeId id) const {
        return id <= cursor || graph[id].is_weight() || (graph[id].is_probe() && probe_reached(graph, id));
    }

private:
    bool probe_reached(const Graph& graph, NodeId id) const;
};

Focus focus_of(const Run& run, const Scene& scene);

/// Throws an InputError if the scene's step, cell, token, head or edits name something that the run does not have.
void check_references(const Run& run, const Scene& scene);

/// What a figure draws: a scene, its run and its focus.
struct View {
    const Scene& scene;
    const Run& run;
    const Focus& focus;
    /// In the window, where what is slow arrives in a later frame. Without one it is waited for.
    Scheduler* scheduler = nullptr;

    /// For ResultCache::ask().
    Scheduler* scheduler_if(bool slow) const { return slow ? scheduler : nullptr; }
    const Graph& graph() const { return run.graph(); }
    const CallRecord& call() const { return graph().calls[focus.call]; }
    const BlockRecord& block() const { return call().blocks[focus.block]; }
    Spec layer() const { return run.layer_at(block().place); }
    const Node& cursor() const { return graph()[focus.cursor]; }
    bool reached(NodeId id) const { return focus.reached(graph(), id); }
    float value(const CellRef& ref) const { return run.trace()[ref.node].at(ref.cell); }
};

/// The pass whose layers stand for the loop: the cursor's, or the nearest to it.
Index pass_on_show(const View& view);

/// The projection whose queries, keys or values a node carries, through splits, rotations and the cache; for any other
/// node, itself.
NodeId carried_node(const Graph& graph, NodeId id);
/// That node's part.
Part carried_matrix(const Graph& graph, NodeId id);

/// How many heads read each head's worth of this node: more than one for shared K and V.
Index heads_per_plane(const Run& run, NodeId id);

/// The stored weight that a cell of a shard or a fused matrix is a copy of; any other cell itself.
CellRef stored_cell(const Run& run, CellRef ref);

/// Chooses the token at this position, with its own likeliest logit and cell.
Changes select_token(Index position);

/// Selects a cell with its token, head and logit, and brings the cursor up to it. `after` keeps that many cells of the
/// trail.
Changes select_cell(const View& view, CellRef ref, Index after = 0);

}  // namespace blockscope
