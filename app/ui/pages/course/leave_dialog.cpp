#include "app/ui/pages/course/leave_dialog.h"

#include <fmt/core.h>

#include <utility>

#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/progress/profile_transfer.h"
#include "app/platform/abilities.h"
#include "app/platform/environment.h"

namespace blockscope {

namespace {

FileRequest request_for_all_work(std::string title, const Study& study) {
    const std::string& name = study.progress().profile;
    return {FileRequest::Mode::SaveFile,
            std::move(title),
            hand_in_file_name("All my work", name.empty() ? "Guest" : name),
            {".json"}};
}

}  // namespace

Errand LeaveDialog::exporting(const Path& path, bool to_leave) {
    const auto work = [saved = study_->store().saved(), path] {
        saved->refresh();
        return export_profile(user_data_folder(), saved->progress(), path);
    };
    return errand(work, [=, this, profile = study_->progress().profile](Ui& /*now*/, const std::string& said) {
        said_ = to_leave ? "" : said;
        if (to_leave) unconfirmed_ = {path, profile};
    });
}

Errand LeaveDialog::leaving(const Path& path) {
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
}

void LeaveDialog::warn_of_unkept_work(Ui& ui) {
    const auto ask_to_export = [this](Ui& /*now*/) {
        dialog_.ask(request_for_all_work("Export my work", *study_),
                    [this](Ui& /*ui*/, const Path& path) { return exporting(path, false); });
    };
    const std::string text = "This browser is not keeping your work. It lasts only until you close or reload the page.";
    // An open assignment's offer takes the place of the lessons'.
    std::erase_if(ui.notices, [&](const Notice& notice) { return notice.text == text; });
    ui.notices.push_back(
        {text,
         {{"Export my work…", "As a file, or as text to copy. Open or paste it next time to go on.", ask_to_export}},
         true});
}

void LeaveDialog::ask_to_confirm(Ui& ui, const Path& path) {
    const auto remove = [this, path](Ui& now) {
        unconfirmed_.reset();
        errands_.send(now, leaving(path));
    };
    ui.notices.push_back(
        {fmt::format("Your work is still on this computer. Do you have the file {}?", path.string()),
         {{"Yes, remove my work##Remove my work", "That file is then the only copy.", remove},
          {"No##Keep my work", "Your work stays here.", [this](Ui& /*now*/) { unconfirmed_.reset(); }}},
         true});
}

void LeaveDialog::update(Ui& ui, Study& study) {
    study_ = &study;
    errands_.follow(ui);
    if (!keeps_files()) warn_of_unkept_work(ui);
    if (std::exchange(asked_, false)) {
        dialog_.ask(
            request_for_all_work("Leave this computer: save your work where you can take it with you", study),
            [this](Ui& /*ui*/, const Path& path) { return confirms_saves() ? leaving(path) : exporting(path, true); });
    }
    dialog_.draw(ui);
    if (unconfirmed_ && unconfirmed_->profile != study.progress().profile) unconfirmed_.reset();
    if (unconfirmed_) ask_to_confirm(ui, unconfirmed_->file);
    if (said_.empty()) return;
    ui.notices.push_back({said_, {{"OK##Left", "", [this](Ui&) { said_.clear(); }}}});
}

}  // namespace blockscope
