#include "app/ui/pages/files/saving_card.h"

#include <fmt/core.h>

#include <cctype>

#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {

SavingCard::SavingCard(std::string heading, std::string tip, char key)
    : heading_(std::move(heading)), tip_(std::move(tip)), key_(key) {}

void SavingCard::show(Ui& ui) {
    errands_.send(ui, errand(prepare(ui.scene()), [this](Ui& now, const Sequel& sequel) {
                      if (sequel) sequel(now);
                      open_ = true;
                  }));
}

void SavingCard::update(Ui& ui) {
    ui.file_menu.push_back(
        {heading_ + "…", fmt::format("{} (Ctrl+{:c})", tip_, std::toupper(key_)), [this](Ui& now) { show(now); }});
    if (ui.pressed({&key_, 1}, true)) show(ui);
    errands_.follow(ui);
    if (ui.pressed("escape")) open_ = false;
    if (open_) draw_card(ui);
    dialog_.draw(ui);
    follow_saves(ui);
    receipt_.show(ui);
}

void SavingCard::draw_card(Ui& ui) {
    const std::string name = lower_case(heading_);
    begin_card(ui, ("##" + name).c_str(), {ImGui::GetIO().DisplaySize.x, 80}, 520, ui.palette().faint_ink, true);
    open_ = card_heading(ui, heading_, name);
    draw_inside(ui);
    ImGui::End();
}

void SavingCard::ask_to_save(std::string question, const std::string& suggestion,
                             std::function<Writing(Ui&, const Path&)> plan, bool returns) {
    open_ = false;
    dialog_.ask({FileRequest::Mode::SaveFile, std::move(question), suggestion, {Path(suggestion).extension().string()}},
                [this, plan = std::move(plan), returns](Ui& ui, const Path& path) {
                    saves_.push_back({path, ui.session.scheduler().start(plan(ui, path))});
                    saves_.back().writing.let_finish();
                    open_ = returns;
                    return Errand();
                });
}

void SavingCard::follow_saves(Ui& ui) {
    while (!saves_.empty() && saves_.front().writing.ready()) {
        Save save = std::move(saves_.front());
        saves_.pop_front();
        try {
            save.writing.take();
            receipt_.say(ui, "Saved " + save.path.string());
        } catch (const InputError& error) {
            report_later(ui, error.what());
        } catch (const std::bad_alloc&) {
            report_later(ui, fmt::format("There is not enough memory to write {}.", save.path.string()));
        }
    }
    if (saves_.empty()) return;
    ui.notices.push_back({fmt::format("Saving {}…", saves_.front().path.string())});
    ui.wake_in(seconds_between_polls);
}

}  // namespace blockscope
