#include "engine/graph/intervention.h"

#include <fmt/core.h>

namespace blockscope {
namespace {

bool patch_covers(const Patch& patch, const Slice& cells) {
    const auto at = [&](const Cell& cell) {
        const Cell& corner = patch.corner;
        return holds(patch.numbers->shape,
                     {cell.plane - corner.plane, cell.row - corner.row, cell.column - corner.column});
    };
    return patch.numbers && at({cells.planes.first, cells.rows.first, cells.columns.first}) &&
           at({cells.planes.last(), cells.rows.last(), cells.columns.last()});
}

}  // namespace

PlacedInterventions place_interventions(const Graph& graph, Index call, std::span<const Intervention> interventions) {
    PlacedInterventions placed;
    for (const auto& [tensor, slice, replacement] : interventions) {
        if (slice.planes.first < 0 || slice.rows.first < 0 || slice.columns.first < 0)
            throw InputError(fmt::format("The slice of {} that is to be replaced starts below 0.", tensor));
        const NodeId id = graph.find(call, tensor).value_or(no_node);
        if (!graph.calls[call].nodes.contains(id) || graph[id].part == Part::Tokens) continue;
        const Index first_row = graph[id].first_position();
        PlacedIntervention here{slice.within(graph[id].shape, first_row), replacement};
        if (here.cells.empty()) continue;
        if (auto* patch = std::get_if<Patch>(&here.replacement)) {
            patch->corner.row -= first_row;
            if (!patch_covers(*patch, here.cells))
                throw InputError(fmt::format("The patch of {} has no numbers for some of its slice.", tensor));
        }
        placed.emplace(id, std::move(here));
    }
    return placed;
}

AppliedIntervention intervene(NodeId node, const MutableView& values, const PlacedIntervention& intervention) {
    const auto& [cells, replacement] = intervention;
    const TensorView view{values.shape, values.data};
    Tensor before = copy_of(view, cells);
    replace_slice(values, cells, replacement);
    return {node, cells, replacement, std::move(before), copy_of(view, cells)};
}

}  // namespace blockscope
