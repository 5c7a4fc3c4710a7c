#include "app/ui/pages/present/collector.h"

#include <fmt/core.h>
#include <imgui.h>

#include <utility>

#include "app/course/study/study.h"
#include "app/platform/files.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/model_settings.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

void collector_field(Ui& ui, const std::string& name, const char* label, const char* hint, std::string& text) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(to_imgui(ui.palette().soft_ink), "%s", label);
    ImGui::SameLine(74);
    ImGui::SetNextItemWidth(-1);
    text_box(ui, name, hint, text, ImGuiInputTextFlags_AutoSelectAll);
    describe_item(ui, name, hint);
}

Scene scene_to_collect(Library library, const Scene& shown) {
    // As the user state will give it back, so that it is the same step to every window.
    Scene scene = parse_scene(settings_toml(with_models_carried(library, shown)), "The scene");
    // A lesson evaluates {{…}} in a setting's value, so such a prompt is kept as its ids.
    if (scene.get(setting::prompt).find("{{") != std::string::npos) {
        std::vector<std::string> ids;
        for (const Index id : prepare(library, scene).prompt) ids.push_back(std::to_string(id));
        scene.set(setting::ids.to(joined(ids, ",")));
    }
    for (const auto& [key, value] : scene.values()) {
        if (value.find("{{") != std::string::npos)
            throw InputError(key + " holds \"{{\", which a lesson would read as an expression.");
    }
    return scene;
}

Emphasis plain_if(bool possible) {
    return possible ? Emphasis::Plain : Emphasis::Disabled;
}

}  // namespace

void Collector::add(Ui& ui, const Page& page) {
    open = true;
    const auto collect = [library = ui.session.library(), scene = ui.scene()] {
        return scene_to_collect(library, scene);
    };
    const auto add_step = [this, panels = presented_panels(ui.scene(), page)](Ui& /*now*/, const Scene& scene) {
        SceneCollection more = *draft_;
        more.steps.push_back({scene, panels, fmt::format("Scene {}", more.steps.size() + 1)});
        // Half the limit, to leave room for the words.
        if (std::ssize(more.text()) > limits::text_file_bytes / 2)
            throw InputError("With this scene and its trained run, the demonstration would pass its limit of 2 MiB.");
        *draft_ = std::move(more);
        chosen_ = draft_->steps.size() - 1;
    };
    errands_.send(ui, errand(collect, add_step));
}

void Collector::update(Ui& ui, const Page& page) {
    ui.file_menu.push_back({"Add scene to a demonstration",
                            "Collects scenes as the steps of a lesson that you can present. (Ctrl+D)",
                            [this, &page](Ui& now) { add(now, page); }});
    if (!draft_->steps.empty())
        ui.file_menu.push_back(
            {"Show the demonstration", "The scenes collected so far.", [this](Ui&) { open = true; }});
    dialog_.draw(ui);
    if (ui.pressed("d", true)) add(ui, page);
    draft_.update(ui);
    follow_saved_file(ui);
    if (chosen_ >= draft_->steps.size()) chosen_ = 0;
}

void Collector::follow_saved_file(Ui& ui) {
    errands_.follow(ui);
    if (!ui.looks_at_disk && !ui.is_first_frame) return;
    errands_.send(ui, [this, path = draft_->saved_as, known = saved_stamp_]() -> Sequel {
        const FileStamp stamp = stamp_of(path);
        if (stamp == known) return {};
        std::string text;
        try {
            text = read_text_file(path);
        } catch (const InputError&) {
            // Then it does not hold the draft.
        }
        return [this, stamp, text](Ui& /*now*/) {
            saved_stamp_ = stamp;
            saved_text_ = text;
        };
    });
}

void Collector::ask_to_save() {
    const std::string name = draft_->saved_as.empty() ? "demonstration.md" : Path(draft_->saved_as).filename().string();
    dialog_.ask({FileRequest::Mode::SaveFile, "Save demonstration", name, {".md"}},
                [this](Ui& /*ui*/, const Path& path) {
                    const std::string text = demonstration_text(draft_->title, draft_->steps);
                    return errand([=] { write_file_atomically(path, text); },
                                  [=, this](Ui& /*now*/) {
                                      draft_->saved_as = path.string();
                                      saved_text_ = text;
                                  });
                });
}

void Collector::draw_steps(Ui& ui) {
    for (std::size_t i = 0; i < draft_->steps.size(); ++i) {
        const float left = ImGui::GetCursorPosX();
        // A title is never a label, where "##" would hide the rest of it.
        if (ImGui::Selectable(fmt::format("##step {}", i).c_str(), i == chosen_)) {
            chosen_ = i;
            ui.later([scene = draft_->steps[i].scene](Session& session) { session.open(scene); });
        }
        describe_item(ui, fmt::format("collected {}", i + 1), "Opens this scene, and lets you word it.");
        ImGui::SameLine(left);
        ImGui::TextUnformatted(fmt::format("{}.  {}", i + 1, draft_->steps[i].title).c_str());
    }
}

void Collector::draw_chosen_step(Ui& ui) {
    CollectedScene& step = draft_->steps[chosen_];
    ImGui::PushID(static_cast<int>(chosen_));
    collector_field(ui, "step title", "Step", "Its title", step.title);
    collector_field(ui, "step caption", "Caption", "What the room reads", step.caption);
    collector_field(ui, "step notes", "Notes", "For you, in the presenter's view", step.notes);
    ImGui::PopID();
    ImGui::SetCursorPosX(74);
    if (button(ui, "Earlier", "Moves this step up.", plain_if(chosen_ > 0))) std::swap(step, draft_->steps[--chosen_]);
    ImGui::SameLine(0, 4);
    if (button(ui, "Later", "Moves this step down.", plain_if(chosen_ + 1 < draft_->steps.size())))
        std::swap(step, draft_->steps[++chosen_]);
    ImGui::SameLine(0, 4);
    if (button(ui, "Remove", "Takes this step out.")) {
        draft_->steps.erase(draft_->steps.begin() + static_cast<std::ptrdiff_t>(chosen_));
        if (chosen_ > 0) --chosen_;
    }
}

void Collector::draw_actions(Ui& ui, const Page& page, Presenter& presenter) {
    const bool saved = saved_text_ == demonstration_text(draft_->title, draft_->steps);
    if (button(ui, "Add this scene",
               "The scene as it is now, with the maximised panel or the page's main one. (Ctrl+D)"))
        add(ui, page);
    ImGui::SameLine(0, 4);
    if (button(ui, "Save…##Save demonstration", "Writes a lesson file with a step for each scene.",
               draft_->steps.empty() || saved ? plain_if(saved) : Emphasis::Strong))
        ask_to_save();
    ImGui::SameLine(0, 4);
    if (button(ui, "Present it", saved ? "Presents the saved file." : "Save it first.",
               saved ? Emphasis::Strong : Emphasis::Disabled)) {
        reporting_errors(ui, [&presenter, path = draft_->saved_as](Session& session) {
            const Changes study = changes_to_study(path);
            presenter.start(session);
            session.apply(study);
        });
    }
    ImGui::SameLine(0, 4);
    const bool afresh = button(ui, "New##New demonstration",
                               saved ? "Empties this card. The saved file stays." : "Save it first.", plain_if(saved));
    wrapped_text(saved ? "Saved as " + draft_->saved_as
                       : "Change the scene, and add it as the next step. The steps are kept for next time.",
                 ui.palette().soft_ink);
    if (afresh) *draft_ = {};
}

void Collector::draw_card(Ui& ui, Rect area, const Page& page, Presenter& presenter) {
    if (!open) return;
    begin_card(ui, "##demonstration", {area.right(), area.y}, 360, ui.palette().faint_ink);
    open = card_heading(ui, "Demonstration", "demonstration", "The File menu brings it back. (Esc)");
    collector_field(ui, "demonstration title", "Title", "The demonstration's title", draft_->title);
    if (!draft_->steps.empty()) {
        ImGui::Separator();
        draw_steps(ui);
        draw_chosen_step(ui);
    }
    ImGui::Separator();
    draw_actions(ui, page, presenter);
    ImGui::End();
}

}  // namespace blockscope
