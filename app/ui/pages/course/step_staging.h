#pragma once

#include "app/course/study/study.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

/// Asks for the step's panels, controls and spotlight. Until its exercise is `answered`, that leaves out whatever would
/// give the answer away.
void stage_step(Ui& ui, const OpenStep& open, bool answered);

/// Takes in what the study's store has saved and read. Call it every frame.
void follow_store(Ui& ui, Study& study);

/// Opens one of the step's scenes, and stays on the page and in the lesson.
void open_step_scene(Session& session, LessonRunner& runner, Scene scene);

}  // namespace blockscope
