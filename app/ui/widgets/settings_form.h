#pragma once

#include "app/session/settings/settings.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

/// The boxes in which one form's settings are typed. A value counts on Enter or on leaving its box, since half a number
/// is seldom a valid one.
class SettingBoxes {
public:
    /// Draws one at ImGui's cursor, and gives what was typed in it once that counts.
    std::optional<Change> draw(Ui& ui, const std::string& name, const Setting& setting, const std::string& current,
                               float width);

private:
    /// What is being typed, and for which setting.
    Change typed_;
};

/// Writes a setting's label, and leaves ImGui's cursor `indent` points along its line.
void setting_label(Ui& ui, const std::string& name, const Setting& setting, bool bold, float indent);
/// Heads the setting's group, unless that is `group` already.
void follow_group(Ui& ui, const Setting& setting, Group& group);

/// Every setting of the model and the run.
class SettingsForm {
public:
    /// In a card over the left of `area`.
    void draw_card(Ui& ui, Rect area, bool& open);

private:
    void draw_row(Ui& ui, const Setting& setting, float width);

    SettingBoxes boxes_;
};

}  // namespace blockscope
