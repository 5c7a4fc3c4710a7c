#pragma once

#include "app/course/classroom/assignment/assignment.h"

namespace blockscope {

/// The file that read_assignment() reads back from `folder`.
std::string assignment_text(const Assignment& assignment, const std::filesystem::path& folder);

}  // namespace blockscope
