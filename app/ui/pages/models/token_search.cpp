#include <fmt/core.h>
#include <imgui.h>

#include <utility>

#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "app/ui/pages/models/model_panels.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// A card that finds tokens by their text or id. The one chosen becomes the `logit`, or `against`.
class TokenSearch final : public Background {
public:
    void update(Ui& ui) override {
        if (ui.pressed("f", true)) ui.apply({setting::find_token.to(true), setting::find_against.reset()});
        const bool was_open = std::exchange(open_, ui.scene().get(setting::find_token));
        if (!open_) return;

        const Run& run = ui.view().run;
        begin_card(ui, "##find token", {16, 112}, 380, ui.palette().faint_ink, true);
        if (!card_heading(ui, fmt::format("Find one of {}", counted(run.spec().vocabulary, "token")), "search") ||
            ui.pressed("escape") || ui.pressed("text-escape"))
            ui.apply({setting::find_token.reset(), setting::find_against.reset()});
        if (!was_open) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-1);
        const bool entered =
            verbatim_box(ui, "query", "A token's text, or its id", query_, ImGuiInputTextFlags_EnterReturnsTrue);
        describe_item(ui, "token search", "Blanks and letter case are ignored. Enter takes the first.");

        const std::vector<Index>& found = matches(run);
        for (const Index token : found) draw_match(ui, token);
        if (entered && !found.empty()) choose(ui, found.front());
        wrapped_text(found.empty() && !query_.empty()
                         ? "No token holds that text. A long word is several tokens: try its start."
                         : "The panels then follow this token and its logit.",
                     ui.palette().soft_ink);
        ImGui::End();
    }

private:
    const std::vector<Index>& matches(const Run& run) {
        constexpr Index max_listed = 12;
        std::string key = fmt::format("{}\n{}\n{}", run.source().name, run.spec().vocabulary, query_);
        if (key != searched_) {
            found_ = query_.empty() ? std::vector<Index>{}
                                    : run.source().model.vocabulary.search(query_, run.spec().vocabulary, max_listed);
            searched_ = std::move(key);
        }
        return found_;
    }

    static void draw_match(Ui& ui, Index token) {
        const View view = ui.view();
        const NodeId chances = view.graph().calls[view.focus.token_call].probabilities;
        std::string detail = fmt::format("id {}", token);
        if (view.reached(chances))
            detail += fmt::format(" · {}%", number_text(100 * (*view.run.chances_after(view.focus.token))[token], 2));
        // A token may hold "##", which would end a label.
        if (ImGui::Selectable(fmt::format("##token {}", token).c_str(), token == view.focus.logit)) choose(ui, token);
        describe_item(ui, fmt::format("found: {}", token));
        ImGui::SameLine(ImGui::GetStyle().WindowPadding.x);
        ImGui::TextUnformatted(view.run.word(token).c_str());
        ImGui::SameLine();
        ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), 190.0F));
        ImGui::TextColored(to_imgui(ui.palette().soft_ink), "%s", detail.c_str());
    }

    static void choose(Ui& ui, Index token) {
        ui.apply({(ui.scene().get(setting::find_against) ? setting::against : setting::logit).to(token),
                  setting::cell.reset(), setting::find_token.reset(), setting::find_against.reset()});
    }

    std::string query_;
    /// What found_ is the answer to.
    std::string searched_;
    std::vector<Index> found_;
    bool open_ = false;
};

}  // namespace

std::unique_ptr<Panel> token_search() {
    return std::make_unique<TokenSearch>();
}

}  // namespace blockscope
