#include "app/ui/pages/course/leave_dialog.h"

#include <utility>

#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/progress/profile_transfer.h"
#include "app/platform/environment.h"

namespace blockscope {

void LeaveDialog::update(Ui& ui, Study& study) {
    study_ = &study;
    if (std::exchange(asked_, false)) {
        const std::string& name = study.progress().profile;
        const auto leave = [this](Ui& /*ui*/, const Path& path) {
            const auto work = [saved = study_->store().saved(), path] {
                saved->refresh();
                return leave_computer(user_data_folder(), saved->progress(), path);
            };
            return errand(work, [this](Ui& now, const std::string& said) {
                said_ = said;
                study_->use_profile("");
                // The scene on show may be the one attached to their words.
                now.apply(changes_to_open(now.scene(), ""));
                now.look_again = true;
            });
        };
        dialog_.ask({FileRequest::Mode::SaveFile,
                     "Leave this computer: save your work where you can take it with you",
                     hand_in_file_name("All my work", name.empty() ? "Guest" : name),
                     {".json"}},
                    leave);
    }
    dialog_.draw(ui);
    if (said_.empty()) return;
    ui.notices.push_back({said_, {{"OK##Left", "", [this](Ui&) { said_.clear(); }}}});
}

}  // namespace blockscope
