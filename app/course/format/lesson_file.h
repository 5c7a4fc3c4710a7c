#pragma once

#include "app/course/format/lesson.h"

namespace blockscope {

// Both throw an InputError with the file, the line and the likely fix.

/// `file` is for messages, and its stem is the lesson's id unless the lesson gives one.
Lesson parse_lesson(std::string_view markdown, const std::string& file);
std::vector<GlossaryTerm> parse_glossary(std::string_view markdown, const std::string& file);

}  // namespace blockscope
