#pragma once

#include <vector>

#include "app/draw/canvas/canvas.h"
#include "app/session/training/user_run.h"

namespace blockscope {

Colour run_colour(const Palette& palette, const UserRun& run, bool latest);

/// Loss and accuracy against steps: the last of `runs` in ink, over the earlier ones. With no run the axes are
/// those of `planned_steps`. With the runs' `task`, the level of guessing is drawn too.
void draw_curves(Canvas& canvas, Rect area, const std::vector<const UserRun*>& runs, Index planned_steps,
                 const Task* task = nullptr);

void draw_progress_bar(Canvas& canvas, Rect row, double share);

}  // namespace blockscope
