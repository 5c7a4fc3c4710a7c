#include "app/ui/pages/compare/b_form.h"

#include <imgui.h>

#include <utility>

#include "app/session/compare/side_b.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/ui/frame/errands.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

void apply_to_b(Ui& ui, Changes changes) {
    reporting_errors(
        ui, [changes = std::move(changes)](Session& session) { session.apply(change_b(session.scene(), changes)); });
}

std::string value_on_side(const Setting& setting, const Scene& scene, const Setup& setup) {
    return scene.has(setting) || !setting.read ? scene.text(setting) : setting.read(setup);
}

}  // namespace

void BForm::draw_row(Ui& ui, const Setting& setting, const std::string& current, bool differs, float width) {
    const std::string name = "B " + setting.key;
    const float field = width * 0.52F;
    setting_label(ui, "label of " + name, setting, differs, width - field);

    std::vector<std::string> choices = setting.choices;
    if (setting.key == setting::model.key) {
        for (const ModelPtr& model : ui.session.library().models()) choices.push_back(model->name);
    }
    if (!choices.empty()) {
        if (const auto chosen = dropdown(ui, name, current, choices, setting.help, field))
            apply_to_b(ui, {{setting.key, choices[*chosen]}});
    } else if (const auto typed = boxes_.draw(ui, name, setting, current, field)) {
        apply_to_b(ui, {*typed});
    }
}

void BForm::draw(Ui& ui, Rect area) {
    const View a = ui.view();
    const SideB* side = a.run.request.side_b.get();
    const Scene& scene = side != nullptr ? side->scene : a.scene;
    const Setup& setup = side != nullptr && side->request ? side->request->setup : a.run.request.setup;

    begin_card(ui, "##b form", {area.x, area.y}, std::max(area.w, 340.0F), ui.palette().faint_ink, true);
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::AlignTextToFramePadding();
    heading(ui, "B's settings");
    ImGui::SameLine(width - button_width("Done") + 12);
    if (button(ui, "Done", "(Esc)") || ui.pressed("escape")) ui.apply({setting::edit_b.reset()});
    wrapped_text("Those in bold differ from A's. The others follow A.", ui.palette().soft_ink);

    ImGui::BeginChild("rows", {width, std::max(60.0F, area.h - 75)});
    Group group = Group::Source;
    for (const Setting& setting : all_settings()) {
        if (!belongs_to_one_side(setting.key)) continue;
        follow_group(ui, setting, group);
        const std::string current = value_on_side(setting, scene, setup);
        draw_row(ui, setting, current, current != value_on_side(setting, a.scene, a.run.request.setup), width - 16);
    }
    ImGui::EndChild();
    ImGui::End();
}

}  // namespace blockscope
