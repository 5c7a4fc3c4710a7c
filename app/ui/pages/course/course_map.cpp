#include "app/ui/pages/course/course_map.h"

#include <fmt/core.h>
#include <imgui.h>

#include <utility>

#include "app/draw/text/prose.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/pages/course/lesson_tiles.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr const char* default_profile_name = "Guest";

}  // namespace

void CourseMap::draw_profile_popup(Ui& ui, Study& study) {
    if (!begin_menu(ui, "profiles")) return;
    std::optional<std::string> chosen;
    for (const std::string& name : profiles_) {
        const std::string label = name.empty() ? default_profile_name : name;
        if (ImGui::Selectable(fmt::format("{}##profile {}", label, name).c_str(), name == study.progress().profile))
            chosen = name;
        describe_item(ui, "profile: " + label);
    }
    ImGui::SetNextItemWidth(240);
    if (text_box(ui, "new profile", "A new name, then Enter", new_profile_, ImGuiInputTextFlags_EnterReturnsTrue) &&
        !trimmed(new_profile_).empty()) {
        chosen = std::exchange(new_profile_, "");
    }
    describe_item(ui, "new profile");
    ImGui::Separator();
    if (button(ui, LeaveDialog::label, LeaveDialog::tip)) {
        leave_.ask();
        ImGui::CloseCurrentPopup();
    }
    if (chosen) {
        try {
            study.use_profile(*chosen);
            said_.clear();
        } catch (const InputError& error) {
            said_ = error.what();
        }
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void CourseMap::draw_reset_popup(Ui& ui, Study& study) {
    if (!confirmed(ui, "start afresh", "Clear your progress in the lessons? Your work on assignments stays.",
                   "Clear it"))
        return;
    errands_.send(ui,
                  errand([saved = study.store().saved()] { return saved->reset_lessons(); },
                         [this](Ui& /*now*/, const Path& kept) {
                             said_ = kept.empty() ? "" : "To get the earlier progress back, open " + kept.string();
                         }),
                  [this](Ui& /*now*/, const std::string& message) { said_ = message; });
    study.store().refresh();
}

void CourseMap::draw_buttons(Ui& ui, Rect row, Study& study) {
    if (right_button(ui, row, "Start afresh", "Clears your progress in the lessons, and keeps a copy.",
                     Emphasis::Quiet))
        ImGui::OpenPopup("start afresh");
    draw_reset_popup(ui, study);

    const std::string& profile = study.progress().profile;
    const std::string who = (profile.empty() ? default_profile_name : profile) + " ▾##Profile";
    const float width = std::min(button_width(who), 180.0F);
    place_at(row.cut_right(width, 6));
    if (button(ui, who, "On a shared computer, each person keeps their progress under their own name.", Emphasis::Plain,
               width)) {
        profiles_ = {""};
        errands_.send(ui, errand([saved = study.store().saved()] { return saved->profiles(); },
                                 [this](Ui& /*now*/, std::vector<std::string> names) {
                                     profiles_ = std::move(names);
                                     profiles_.insert(profiles_.begin(), "");
                                 }));
        ImGui::OpenPopup("profiles");
    }
    draw_profile_popup(ui, study);

    const std::optional<CoursePlace> place = study.resume_place();
    if (place) {
        const Lesson& lesson = study.course().lesson_named(place->lesson);
        const bool begun = study.steps_done(lesson) > 0 || place->step != lesson.steps.front().id;
        const std::string& title = lesson.title;
        std::string label = fmt::format("{}: {}##Resume", begun ? "Resume" : "Start", title);
        if (button_width(label) + button_width("Practise") + 12 > row.w) label = begun ? "Resume" : "Start##Resume";
        if (left_button(ui, row, label, title, Emphasis::Strong))
            ui.apply(
                {setting::lesson.to(place->lesson), setting::lesson_step.to(place->step), setting::glossary.reset()});
    }
    place_at(row);
    if (button(ui, "Practise", "Mixed exercises from the lessons that you have begun. What you missed comes back.",
               place ? Emphasis::Plain : Emphasis::Strong))
        ui.apply({setting::lesson.to("practice"), setting::lesson_step.reset(), setting::glossary.reset()});
}

void CourseMap::draw(Ui& ui, Rect area, Study& study) {
    draw_buttons(ui, area.cut_top(control_height, 10), study);
    show_scrolling(ui, "map", area, [&](Canvas& canvas, Rect inside) {
        if (!said_.empty()) cut_paragraph(canvas, inside, {{said_, canvas.note()}}, 8);
        return draw_lesson_tiles(ui, canvas, inside, study);
    });
}

}  // namespace blockscope
