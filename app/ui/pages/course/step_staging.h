#pragma once

#include "app/course/study/open_step.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

/// How soon to ask again after StillComputing.
constexpr double seconds_between_retries = 0.03;

/// Asks for the step's panels, controls and spotlight. Until its exercise is `answered`, that leaves out whatever would
/// give the answer away.
void stage_step(Ui& ui, const OpenStep& open, bool answered);

/// Opens one of the step's scenes, and stays on the page and in the lesson.
void open_step_scene(Session& session, LessonRunner& runner, Scene scene);

}  // namespace blockscope
