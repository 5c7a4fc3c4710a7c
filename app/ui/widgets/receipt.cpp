#include "app/ui/widgets/receipt.h"

#include <algorithm>

namespace blockscope {

void Receipt::say(Ui& ui, std::string text) {
    constexpr double letters_per_second = 12;
    text_ = std::move(text);
    until_ = ui.now + std::max(5.0, static_cast<double>(text_.size()) / letters_per_second);
    ui.wake_in(0);
}

void Receipt::show(Ui& ui) {
    if (ui.now >= until_) return;
    ui.notices.push_back({text_});
    if (ui.lists_controls) ui.controls.push_back({"receipt: " + text_, {}});
    ui.wake_in(until_ - ui.now);
}

}  // namespace blockscope
