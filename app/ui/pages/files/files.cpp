#include "app/ui/pages/files/files.h"

#include "app/ui/widgets/widgets.h"

namespace blockscope {

void Receipt::say(Ui& ui, std::string text) {
    constexpr double letters_per_second = 12;
    text_ = std::move(text);
    until_ = ui.now + std::max(5.0, static_cast<double>(text_.size()) / letters_per_second);
    ui.wake_in(0);
}

void Receipt::show(Ui& ui) {
    if (ui.now >= until_) return;
    ui.notices.push_back({text_});
    if (ui.lists_controls) ui.controls.push_back({"receipt: " + text_, {}});
    ui.wake_in(until_ - ui.now);
}

bool Autosave::due(Ui& ui, bool unsaved) {
    constexpr double settling_seconds = 0.3;
    if (unsaved && !at_) at_ = ui.now + settling_seconds;
    if (at_ && ui.now < *at_ && !ui.is_leaving) {
        ui.wake_in(*at_ - ui.now);
        return false;
    }
    at_.reset();
    return unsaved;
}

bool may_replace_texts(Ui& ui) {
    const bool typing = !ImGui::GetIO().InputQueueCharacters.empty();
    if (typing) ui.wake_in(0);
    return !typing;
}

void add_files(Contents& contents) {
    contents.panels.push_back(scene_menu());
    contents.panels.push_back(export_menu());
}

}  // namespace blockscope
