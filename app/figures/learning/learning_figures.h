#pragma once

#include "app/figures/registry/figure.h"

namespace blockscope {

Figure loss_figure();
Figure gradient_paths_figure();
Figure nudge_figure();
Figure snapshots_figure();

/// Turns the backward pass on, with the cursor at its end.
Changes changes_to_backward();
/// In place of a figure that needs the backward pass, while that is off.
float draw_backward_offer(Canvas& canvas, Rect area);

/// Chooses a snapshot by its place on the slider, from 0. The last place is the finished model.
Changes changes_to_snapshot(const Run& run, Index place);
Index snapshot_place(const Run& run);

}  // namespace blockscope
