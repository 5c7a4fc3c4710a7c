#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

/// Adds the File menu's ways to open a course folder, to start a lesson, and to go back to the built-in course.
void add_course_menu(Contents& contents);

}  // namespace blockscope
