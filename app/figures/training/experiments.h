#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"
#include "engine/train/experiment.h"

namespace blockscope {

/// The scene's experiment with its recorded result.
float draw_experiments(Canvas& canvas, Rect area, const View& view);

/// The same with a result from this computer, whole or in part.
float draw_experiment_rerun(Canvas& canvas, Rect area, const View& view, const ExperimentResult& result);

}  // namespace blockscope
