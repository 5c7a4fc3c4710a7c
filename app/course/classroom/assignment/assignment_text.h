#pragma once

#include "app/course/classroom/assignment/assignment.h"
#include "app/platform/path.h"

namespace blockscope {

/// The file that read_assignment() reads back from `folder`.
std::string assignment_text(const Assignment& assignment, const Path& folder);

}  // namespace blockscope
