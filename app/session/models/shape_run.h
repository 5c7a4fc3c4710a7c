#pragma once

#include <memory>
#include <string>

#include "app/session/runs/focus.h"

namespace blockscope {

/// The costed model reading a prompt as long as the costed context: a graph with true shapes, and no values.
struct ShapeRun {
    /// Why there is no graph; empty otherwise.
    std::string problem;
    /// Its trace is empty, so only the dataflow can draw it.
    RunPtr run;
    /// Past the last step, so that no box is marked or greyed.
    Focus focus;
};
std::shared_ptr<const ShapeRun> shape_run(const View& view);

inline bool has_values(const Run& run) {
    return !run.inference.ids().empty();
}

/// Puts the cursor on a node's step. Empty without values, where there is no cursor.
Changes move_to_node(const View& view, NodeId id);

/// A sentence on why the costed model is shown without values.
std::string why_no_values(const View& view);

}  // namespace blockscope
