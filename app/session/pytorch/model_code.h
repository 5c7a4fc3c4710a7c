#pragma once

#include <optional>
#include <vector>

#include "app/session/pytorch/code_template.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The lines of model.py. Throws an InputError that names what cannot be exported, with the change that removes it.
std::vector<CodeLine> model_code(const Run& run);

/// Whether the line carries out this node. Weights, the cache, the devices' sums and all that follows the
/// probabilities have no line.
bool carries_out(const CodeLine& line, const Run& run, NodeId id);

/// The index in Graph::steps of a step that the line carries out: in the cursor's call, and if possible in its block
/// and its head.
std::optional<Index> step_of_line(const CodeLine& line, const View& view);

}  // namespace blockscope
