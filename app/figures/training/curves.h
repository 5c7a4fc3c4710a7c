#pragma once

#include <vector>

#include "app/draw/chart/chart.h"
#include "app/session/training/user_run.h"

namespace blockscope {

Colour run_colour(const Palette& palette, const UserRun& run, bool latest);

/// Loss and accuracy against steps: the last of `runs` in ink, over the earlier ones. With no run the axes are
/// those of `planned_steps`. With the runs' `task`, the level of guessing is drawn too.
void draw_curves(Canvas& canvas, Rect area, const std::vector<const UserRun*>& runs, Index planned_steps,
                 const Task* task = nullptr);

/// One run's accuracy against steps: of each of the task's skills, if it has any.
Chart accuracy_chart(const Palette& palette, const Task& task, const std::vector<CurvePoint>& curve, Index steps);

void draw_progress_bar(Canvas& canvas, Rect row, double share);

}  // namespace blockscope
