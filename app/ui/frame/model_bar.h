#pragma once

#include "app/ui/frame/prompt_box.h"
#include "app/ui/pages/training/twin_switch.h"

namespace blockscope {

/// The few controls that are always in view: model, block, loops, heads and prompt, with the model's answer.
class ModelBar {
public:
    /// `settings_open` is toggled by the "All settings" button.
    void draw(Ui& ui, Rect row, bool& settings_open);

private:
    PromptBox prompt_;
    TwinSwitch twins_;
};

}  // namespace blockscope
