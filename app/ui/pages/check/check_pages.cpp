#include <fmt/core.h>

#include "app/platform/abilities.h"
#include "app/session/check/check_file.h"
#include "app/session/check/check_words.h"
#include "app/session/settings/check_settings.h"
#include "app/ui/frame/figure_panel.h"
#include "app/ui/widgets/file_dialog.h"

namespace blockscope {
namespace {

/// The page that a dropped file of tensors opens.
constexpr const char* page_with_check = "check";

class CheckPanel final : public FigurePanel {
public:
    CheckPanel() : FigurePanel("check") {}

    void update(Ui& ui) override {
        dialog_.draw(ui);
        if (!ui.opened_tensors.empty()) {
            ui.apply(changes_to_check(ui.scene(), ui.opened_tensors));
            ui.apply({setting::page.to(page_with_check), setting::maximised.reset()});
        }
        offer_to_end_mistake(ui);
    }

    void draw(Ui& ui, Rect area) override {
        Rect row = area.cut_top(control_height, 10);
        if (left_button(ui, row, "Choose your file…",
                        "A .safetensors or .npz file. You can also drop it on the window."))
            ask();
        // A browser holds only a copy, which is the same however often it is read.
        if (ui.scene().has(setting::check_file) && follows_opened_files() &&
            left_button(ui, row, "Check again", "Reads the file again, after your code has saved it anew."))
            ui.apply(changes_to_check(ui.scene(), ui.scene().get(setting::check_file)));
        FigurePanel::draw(ui, area);
    }

private:
    void ask() {
        dialog_.ask({FileRequest::Mode::OpenFile, "Check your tensors", "", {".safetensors", ".npz"}},
                    [](Ui& ui, const Path& path) {
                        ui.apply(changes_to_check(ui.scene(), path));
                        return Errand();
                    });
    }

    /// Not in a lesson or an assignment, where finding the mistake may be the exercise; and the panel says it itself.
    static void offer_to_end_mistake(Ui& ui) {
        const Plan& plan = ui.view().run.plan();
        const std::string page = ui.scene().get(setting::page);
        const bool said = page == page_with_check && ui.scene().has(setting::check_file);
        if (plan.mistake == Mistake::None || page == "lessons" || page == "class" || said) return;
        ui.notices.push_back({fmt::format("This model makes the mistake {}. {}", name_of(plan.mistake),
                                          mistake_sentence(plan.mistake, plan.mistake_variant)),
                              {{"Switch it off", "Back to the sound model.",
                                [](Ui& now) { now.apply(changes_to_make(now.view().run, {})); }}},
                              true});
        ui.notices.back().describes_model = true;
    }

    FileDialog dialog_;
};

}  // namespace

void add_check(Contents& contents) {
    contents.panels.push_back(std::make_unique<CheckPanel>());
    contents.pages.push_back({page_with_check,
                              "Check your code",
                              "Compare the tensors that your own code saved with the model's.",
                              {{1, {{"check"}}}},
                              false});
}

}  // namespace blockscope
