#include "app/ui/frame/prompt_box.h"

#include <fmt/core.h>
#include <imgui.h>

#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string scene_prompt(const View& view) {
    if (view.scene.has(setting::ids)) return view.run.source().model.vocabulary.decode(view.run.request.prompt);
    return view.scene.has(setting::prompt) ? view.scene.get(setting::prompt) : view.run.source().prompt;
}

Changes prompt_changes(const std::string& text) {
    return {setting::prompt.to(text), setting::generate.reset(), setting::call.reset(),
            setting::token.reset(),   setting::logit.reset(),    setting::cell.reset()};
}

}  // namespace

void PromptBox::submit(Ui& ui) {
    if (text_.empty()) return ui.later([](Session& session) { session.dismiss_problem(); });
    ui.apply(prompt_changes(text_), "typing the prompt");
}

void PromptBox::draw(Ui& ui, Rect box) {
    const NamedModel& source = ui.view().run.source();
    const Rect menu = source.task ? box.cut_right(24, 2) : Rect{};
    place_at(box);
    ImGui::SetNextItemWidth(box.w);
    if (ui.pressed("/")) ImGui::SetKeyboardFocusHere();
    const std::string& why_ids = source.model.vocabulary.why_ids;
    if (verbatim_box(ui, "prompt", why_ids.empty() ? "Type a prompt" : "Type token ids", text_)) submit(ui);
    const bool typing = ImGui::IsItemActive();
    describe_item(ui, "prompt",
                  "The prompt (/). The model runs again as you type." + (why_ids.empty() ? "" : "\n" + why_ids));

    const std::optional<Problem>& problem = ui.session.problem();
    const bool refused = problem && !problem->asked.empty() && problem->asked.front().key == setting::prompt.key;
    if (const std::string current = scene_prompt(ui.view());
        !typing && !ui.session.busy() && ui.actions.empty() && (current != synced_ || !refused)) {
        // The box has been drawn with the old text.
        if (text_ != current) ui.wake_in(0);
        text_ = synced_ = current;
    } else if (typing) {
        synced_ = current;
    }

    explains_problem_ = false;
    for (const Piece& piece : refused ? source.model.vocabulary.cut(text_) : std::vector<Piece>{}) {
        if (piece.id) continue;
        const auto x_of = [&](Index byte) {
            return box.x + ImGui::GetStyle().FramePadding.x + width_in_box(text_.substr(0, byte));
        };
        Canvas canvas = ui.canvas(box);
        canvas.fill(
            Rect{x_of(piece.bytes.first), box.centre().y + 9, x_of(piece.bytes.end()) - x_of(piece.bytes.first), 2.5F}
                .within(box),
            ui.palette().bad);
        ui.painter.paint(canvas.drawing);
        if (!explains_problem_ && !source.model.vocabulary.tokens.empty()) {
            explains_problem_ = true;
            offer_vocabulary(ui, box, piece);
            break;
        }
    }

    if (!source.task) return;
    place_at(menu);
    if (button(ui, "▾##Examples", "Example prompts", Emphasis::Plain, menu.w)) ImGui::OpenPopup("examples");
    if (!begin_menu(ui, "examples")) return;
    for (const std::string& example : source.task->prompts) {
        if (ImGui::Selectable(example.c_str())) ui.apply(prompt_changes(example));
        describe_item(ui, "example: " + example);
    }
    ImGui::EndPopup();
}

void PromptBox::offer_vocabulary(Ui& ui, Rect box, const Piece& unknown) {
    const Vocabulary& vocabulary = ui.view().run.source().model.vocabulary;
    const std::string word = text_.substr(unknown.bytes.first, std::min<Index>(unknown.bytes.size, 40));
    // A word that is still being typed is no mistake yet.
    const bool unfinished =
        unknown.bytes.end() == std::ssize(text_) &&
        std::any_of(vocabulary.tokens.begin(), vocabulary.tokens.end(),
                    [&](const std::string& token) { return lower_case(token).starts_with(lower_case(word)); });
    begin_card(ui, "##vocabulary", {box.x, box.bottom() + 2}, 380,
               unfinished ? ui.palette().faint_ink : ui.palette().bad);
    wrapped_text(unfinished
                     ? "Go on typing, or choose from this model's vocabulary:"
                     : fmt::format("\"{}\" is not in this model's vocabulary. Choose a token in its place:", word),
                 ui.palette().ink);
    constexpr Index max_offered = 120;
    for (Index id = 0; id < std::min<Index>(std::ssize(vocabulary.tokens), max_offered); ++id) {
        const std::string label = fmt::format("{}##token {}", vocabulary.label(id), id);
        if (id > 0) ImGui::SameLine(0, 4);
        if (ImGui::GetContentRegionAvail().x < button_width(label)) ImGui::NewLine();
        if (!button(ui, label)) continue;
        text_.replace(unknown.bytes.first, unknown.bytes.size, vocabulary.tokens[id]);
        submit(ui);
    }
    ImGui::End();
}

}  // namespace blockscope
