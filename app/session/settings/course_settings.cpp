#include "app/session/settings/settings.h"

namespace blockscope {

std::vector<Setting> course_settings() {
    return {
        text_setting(Group::View, "course", "Course",
                     "A lesson's file or a folder of lessons; by default the built-in course."),
        text_setting(
            Group::View, "lesson", "Lesson",
            "The open lesson's id, or practice or glossary. Without one the Lessons page shows the course map."),
        text_setting(Group::View, "lesson_step", "Lesson step", "The open step, by its id or its number from 1."),
        text_setting(Group::View, "glossary", "Glossary", "The term that is looked up beside a lesson, or all."),
        text_setting(Group::View, "assignment", "Assignment", "The file of the assignment that the Class page shows."),
    };
}

}  // namespace blockscope
