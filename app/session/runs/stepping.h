#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/session/runs/focus.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

/// The index in Graph::steps of this node, or of the last step before it.
Index step_at_or_before(const Graph& graph, NodeId id);
/// The indices in Graph::steps of a range of nodes.
Range steps_in(const Graph& graph, Range nodes);

/// Puts the cursor on a step, and the inspector back to following it.
Changes move_to(const View& view, Index step);

/// One op, or to the end of the next or previous block, pass or call. Empty at either end of the run.
Changes step_by(const View& view, Stride stride, bool forward);

/// Decodes one more token, with the cursor at the end of its call or, `from_start`, at its first op.
Changes decode_next(const Run& run, bool from_start = false);

/// The step of `to` that does what `node` did in another wiring: the one of the same name, or else the closest.
NodeId matching_step(const Graph& from, NodeId node, const Graph& to, Index call);

/// Every name that Graph::find knows in this call.
std::vector<std::string> tensor_names(const Graph& graph, Index call);
/// In any letter case. Throws an InputError that suggests the name that was meant.
NodeId tensor_named(const Graph& graph, Index call, std::string_view name);

}  // namespace blockscope
