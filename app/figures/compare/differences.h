#pragma once

#include <string>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

/// The sections of the Differences figure. Each draws at the top of `area` and takes its room off. A's run has a B.
namespace blockscope {

/// The first op at which the sides differ, and a mark for each of A's ops.
void cut_parting(Canvas& canvas, Rect& area, const View& a, const View& b);

/// The inspected tensor or, where only A has that, the last step before it that both sides have; or else no_node.
NodeId subtracted_tensor(const View& a);
/// B − A in that tensor, as heat maps that are at most `height` tall if they can be.
void cut_difference_maps(Canvas& canvas, Rect& area, const View& a, float height);

/// "FFN up (pass 1 · call 2)"
std::string op_words(const Run& run, NodeId id);

}  // namespace blockscope
