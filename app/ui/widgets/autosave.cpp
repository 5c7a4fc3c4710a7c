#include "app/ui/widgets/autosave.h"

#include <imgui.h>

namespace blockscope {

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

}  // namespace blockscope
