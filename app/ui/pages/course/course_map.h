#pragma once

#include "app/course/study/study.h"
#include "app/ui/pages/course/leave_dialog.h"

namespace blockscope {

/// Every lesson with its progress, under the buttons to resume, practise, change profile and start afresh.
class CourseMap {
public:
    void update(Ui& ui, Study& study) {
        errands_.follow(ui);
        leave_.update(ui, study);
    }
    void draw(Ui& ui, Rect area, Study& study);

private:
    void draw_buttons(Ui& ui, Rect row, Study& study);
    void draw_profile_popup(Ui& ui, Study& study);
    void draw_reset_popup(Ui& ui, Study& study);

    std::vector<std::string> profiles_;
    std::string new_profile_;
    /// What the last reset did.
    std::string said_;
    Errands errands_;
    LeaveDialog leave_;
};

}  // namespace blockscope
