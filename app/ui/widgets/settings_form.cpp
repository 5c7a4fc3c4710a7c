#include "app/ui/widgets/settings_form.h"

#include <fmt/core.h>
#include <imgui.h>

#include <utility>

#include "app/session/settings/model_settings.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {

std::optional<Change> SettingBoxes::draw(Ui& ui, const std::string& name, const Setting& setting,
                                         const std::string& current, float width) {
    std::string text = typed_.key == setting.key ? typed_.value : current;
    ImGui::SetNextItemWidth(width);
    if (value_box(ui, name, text, ImGuiInputTextFlags_AutoSelectAll)) typed_ = {setting.key, text};
    describe_item(ui, name, setting.help);
    if (typed_.key != setting.key || ImGui::IsItemActive()) return std::nullopt;
    return std::exchange(typed_, {});
}

void setting_label(Ui& ui, const std::string& name, const Setting& setting, bool bold, float indent) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    bold ? heading(ui, setting.label) : ImGui::TextUnformatted(setting.label.c_str());
    describe_item(ui, name, setting.help);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + indent);
}

void follow_group(Ui& ui, const Setting& setting, Group& group) {
    if (std::exchange(group, setting.group) == setting.group) return;
    ImGui::Separator();
    wrapped_text(std::string(title_of(group)), ui.palette().soft_ink);
}

void SettingsForm::draw_row(Ui& ui, const Setting& setting, float width) {
    const std::string current = ui.scene().text_in_use(setting, ui.view().run.request.setup);
    const float field = std::min(190.0F, width * 0.52F);
    setting_label(ui, setting.label, setting, ui.scene().has(setting), width - field);

    const std::string name = "setting " + setting.key;
    const auto draw_typed = [&](float box) {
        if (const auto typed = boxes_.draw(ui, name, setting, current, box)) ui.apply({*typed});
    };
    if (setting.is_switch()) {
        bool on = current == "on";
        if (ImGui::Checkbox(("##" + setting.key).c_str(), &on)) ui.apply({{setting.key, on ? "on" : "off"}});
        describe_item(ui, name, setting.help);
    } else if (setting.kind == Setting::Kind::Choice) {
        if (const auto chosen = dropdown(ui, name, current, setting.choices, setting.help, field))
            ui.apply({{setting.key, setting.choices[*chosen]}});
    } else if (setting.kind == Setting::Kind::Integer) {
        draw_typed(field - 2 * (control_height + 2));
        const Index value = std::min(parse_integer(current).value_or(0), Index{1} << 62);
        for (const Index step : {-1, 1}) {
            const std::string sign = step < 0 ? "−" : "+";
            const bool allowed =
                static_cast<double>(value + step) >= setting.min && static_cast<double>(value + step) <= setting.max;
            ImGui::SameLine(0, 2);
            if (button(ui, fmt::format("{0}##{1} {0}", sign, name), setting.help,
                       allowed ? Emphasis::Plain : Emphasis::Disabled, control_height)) {
                ui.apply({{setting.key, std::to_string(value + step)}});
            }
        }
    } else {
        draw_typed(field);
    }
}

void SettingsForm::draw_card(Ui& ui, Rect area, bool& open) {
    begin_card(ui, "##settings", {area.x, area.y}, 400, ui.palette().faint_ink, true);
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::AlignTextToFramePadding();
    heading(ui, "All settings");
    ImGui::SameLine(width - button_width("Reset") - button_width("Close") + 6);
    if (button(ui, "Reset", "Back to the model as it comes. Changed settings are in bold."))
        ui.apply(changes_to_open(ui.scene(), ui.scene().get(setting::model)));
    ImGui::SameLine(0, 6);
    if (button(ui, "Close", "(Esc)")) open = false;

    ImGui::BeginChild("rows", {width, std::max(60.0F, area.h - 62)});
    Group group = Group::Source;
    for (const Setting& setting : all_settings()) {
        // Without the bars there would be no way back to this form.
        if (setting.key == setting::embed.key) continue;
        if (setting.group == Group::Source || (!setting.computes() && setting.group != Group::Appearance)) continue;
        follow_group(ui, setting, group);
        draw_row(ui, setting, width - 16);
    }
    ImGui::EndChild();
    ImGui::End();
}

}  // namespace blockscope
