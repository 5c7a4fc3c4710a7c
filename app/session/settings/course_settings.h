#pragma once

#include "app/session/settings/declared.h"

namespace blockscope {

namespace setting {

inline constexpr Declared<std::string_view> course{
    Group::View, "course", "Course", "A lesson's file or a folder of lessons; by default the built-in course."};
inline constexpr Declared<std::string_view> lesson{
    Group::View, "lesson", "Lesson",
    "The open lesson's id, or practice or glossary. Without one the Learn page shows the course map."};
inline constexpr Declared<std::string_view> lesson_step{Group::View, "lesson_step", "Lesson step",
                                                        "The open step, by its id or its number from 1."};
inline constexpr Declared<std::string_view> glossary{Group::View, "glossary", "Glossary",
                                                     "The term that is looked up beside a lesson, or all."};
inline constexpr Declared<std::string_view> assignment{Group::View, "assignment", "Assignment",
                                                       "The file of the assignment that the Teach page shows."};

}  // namespace setting
}  // namespace blockscope
