#pragma once

#include "app/ui/pages/course/lesson_panel.h"

namespace blockscope {

/// Terms and their meanings, narrowed by what is typed or by the scene's `glossary`.
class GlossaryPanel final : public Panel {
public:
    explicit GlossaryPanel(const LessonPanel& lessons);
    void draw(Ui& ui, Rect area) override;

private:
    float draw_terms(Ui& ui, Canvas& canvas, Rect area);

    const LessonPanel& lessons_;
    std::string search_;
    std::string asked_;
    /// The height of each meaning at this width, so that those out of view need not be set.
    std::map<std::string, float> heights_;
    float measured_width_ = 0;
};

}  // namespace blockscope
