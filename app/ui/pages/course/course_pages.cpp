#include "app/ui/pages/course/glossary_panel.h"

namespace blockscope {

void add_course(Contents& contents) {
    auto lessons = std::make_unique<LessonPanel>();
    contents.panels.push_back(std::make_unique<GlossaryPanel>(*lessons));
    contents.panels.push_back(std::move(lessons));
    contents.pages.push_back({"lessons",
                              "Lessons",
                              "The course: short lessons, with exercises that are checked.",
                              {{0.7F, {{"lesson", 1}}}, {0.3F, {{"glossary", 1}}}}});
}

}  // namespace blockscope
