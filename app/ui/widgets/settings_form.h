#pragma once

#include "app/session/settings/settings.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

/// Widgets for rows of the settings table. A typed value applies on Enter or on leaving its box, since half a number
/// is seldom a valid one.
class SettingsForm {
public:
    /// One row's label and widget at ImGui's cursor, `width` points wide in all.
    void draw_row(Ui& ui, const Setting& setting, float width);
    /// Every setting of the model and the run, in a card over the left of `area`.
    void draw_card(Ui& ui, Rect area, bool& open);

private:
    void draw_typed(Ui& ui, const Setting& setting, const std::string& current, float width);

    /// What is being typed, and for which setting.
    Change typed_;
};

}  // namespace blockscope
