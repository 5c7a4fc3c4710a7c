#pragma once

#include "app/course/study/study.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {

/// One mark for each step of the open lesson; a click goes there. In a test, the question's number.
void draw_step_marks(Ui& ui, Rect row, const Study& study);

/// Back, Next and the other ways out of a step. Returns whether Reset was pressed.
bool draw_step_footer(Ui& ui, Rect row, Study& study);

}  // namespace blockscope
