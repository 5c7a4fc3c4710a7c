#pragma once

#include <string>

#include "app/course/format/lesson.h"

namespace blockscope {

/// As plain text, with its numbers filled in. The answers come with hints, known mistakes and teacher's notes.
std::string lesson_as_text(const Lesson& lesson, Index seed, bool with_answers);

}  // namespace blockscope
