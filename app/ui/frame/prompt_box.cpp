#include "app/ui/frame/prompt_box.h"

#include <fmt/core.h>
#include <imgui.h>

#include <numeric>

#include "app/session/runs/prompts.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/why_settings.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

void draw_examples_menu(Ui& ui, Rect place, const Task& task) {
    if (button_in(ui, place, "▾##Examples", "Example prompts")) ImGui::OpenPopup("examples");
    if (!begin_menu(ui, "examples")) return;
    for (const std::string& example : task.prompts) {
        if (ImGui::Selectable(example.c_str())) ui.apply(change_prompt(setting::prompt.to(example)));
        describe_item(ui, "example: " + example);
    }
    ImGui::EndPopup();
}

std::vector<Index> tokens_to_offer(const Vocabulary& vocabulary, std::string_view word) {
    if (vocabulary.has_many_words()) return nearest_in_spelling(word, vocabulary.tokens, 6);
    constexpr std::size_t max_offered = 120;
    std::vector<Index> ids(std::min(vocabulary.tokens.size(), max_offered));
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
}

}  // namespace

std::string PromptBox::text_on_show(const View& view) const {
    if (of_ == Of::Prompt) return prompt_text(view);
    if (view.scene.has(setting::source_prompt)) return view.scene.get(setting::source_prompt);
    return view.run.source().model.vocabulary.typed_text(source_on_show(view));
}

void PromptBox::submit(Ui& ui) {
    if (text_.empty()) return ui.later([](Session& session) { session.dismiss_problem(); });
    if (of_ == Of::Prompt) return ui.apply(change_prompt(setting::prompt.to(text_)), "typing the prompt");
    ui.apply({setting::source_prompt.to(text_), setting::patch.reset(), setting::sweeping.reset()},
             "typing the source prompt");
}

void PromptBox::draw(Ui& ui, Rect box, bool takes_keyboard) {
    const NamedModel& source = ui.view().run.source();
    const bool is_own = of_ == Of::Prompt;
    const std::string name((is_own ? setting::prompt : setting::source_prompt).key);
    const Rect menu = source.task && is_own ? box.cut_right(24, 2) : Rect{};
    place_at(box);
    ImGui::SetNextItemWidth(box.w);
    if (takes_keyboard) ImGui::SetKeyboardFocusHere();
    const std::string& why_ids = source.model.vocabulary.why_ids;
    if (verbatim_box(ui, name, why_ids.empty() ? "Type a prompt" : "Type token ids", text_)) submit(ui);
    const bool typing = ImGui::IsItemActive();
    const std::string tip =
        is_own ? "The prompt (/). The model runs again as you type." : std::string(setting::source_prompt.help);
    describe_item(ui, name, tip + (why_ids.empty() ? "" : "\n" + why_ids));

    const std::optional<Problem>& problem = ui.session.problem();
    const bool refused = problem && !problem->asked.empty() && problem->asked.front().key == name;
    if (const std::string current = text_on_show(ui.view());
        !typing && !ui.session.busy() && ui.actions.empty() && (current != synced_ || !refused)) {
        // The box has been drawn with the old text.
        if (text_ != current) ui.wake_in(0);
        text_ = synced_ = current;
    } else if (typing) {
        synced_ = current;
    }
    if (refused) mark_unknown_token(ui, box);
    if (menu.w > 0) draw_examples_menu(ui, menu, *source.task);
}

void PromptBox::mark_unknown_token(Ui& ui, Rect box) {
    const Vocabulary& vocabulary = ui.view().run.source().model.vocabulary;
    for (const Piece& piece : vocabulary.cut(text_)) {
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
        if (vocabulary.tokens.empty()) continue;
        ui.problem_is_shown = true;
        return offer_vocabulary(ui, box, piece);
    }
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
    std::string invitation =
        fmt::format("\"{}\" is not in this model's vocabulary. Choose a token in its place:", word);
    if (vocabulary.has_many_words()) {
        invitation =
            fmt::format("\"{}\" is not one of the {} that this model knows. These are spelt most like it:", word,
                        counted(std::ssize(vocabulary.tokens), "word"));
    }
    wrapped_text(unfinished ? "Go on typing, or choose from this model's vocabulary:" : invitation, ui.palette().ink);
    const std::vector<Index> offered = tokens_to_offer(vocabulary, word);
    for (const Index id : offered) {
        const std::string label = fmt::format("{}##token {}", vocabulary.label(id), id);
        if (id != offered.front()) ImGui::SameLine(0, 4);
        if (ImGui::GetContentRegionAvail().x < button_width(label)) ImGui::NewLine();
        if (!button(ui, label)) continue;
        text_.replace(unknown.bytes.first, unknown.bytes.size, vocabulary.tokens[id]);
        submit(ui);
    }
    if (vocabulary.has_many_words())
        wrapped_text("All its words: " + joined(vocabulary.tokens, " "), ui.palette().soft_ink);
    ImGui::End();
}

}  // namespace blockscope
