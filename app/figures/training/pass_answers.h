#pragma once

#include <optional>
#include <vector>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// What a looped model would say if it stopped after one pass.
struct PassAnswer {
    /// The stream as the pass leaves it; for the last pass, the call's probabilities.
    NodeId node = no_node;
    Index token = 0;
    float chance = 0;
    /// The exit gate's node, if the model has one.
    NodeId exit_score = no_node;
};

/// The likeliest token after each pass, at one row of one call.
std::vector<PassAnswer> pass_answers(const Run& run, Index call, Index row);

/// Draws them for the chosen token at the top of `area`, and takes them off. Nothing for a model with one pass.
void cut_pass_answers(Canvas& canvas, Rect& area, const View& view, bool roomy);

}  // namespace blockscope
