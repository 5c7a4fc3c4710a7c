#pragma once

#include "app/ui/frame/prompt_box.h"
#include "app/ui/pages/training/twin_switch.h"

namespace blockscope {

/// The few controls that are always in view: model, block, loops, heads and prompt, with the model's answer.
class ModelBar {
public:
    /// `settings_open` is toggled by the "All settings" button.
    void draw(Ui& ui, Rect row, bool& settings_open);
    bool explains_problem() const { return prompt_shown_ && prompt_.explains_problem(); }

private:
    PromptBox prompt_;
    bool prompt_shown_ = true;
    TwinSwitch twins_;
};

}  // namespace blockscope
