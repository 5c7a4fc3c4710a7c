#pragma once

#include "app/ui/frame/prompt_box.h"

namespace blockscope {

/// The Start page's sentence: where its chosen word looks, and the ways to change it.
class SentenceCard {
public:
    void draw(Ui& ui, Canvas& canvas, Rect area);

private:
    void draw_choices(Ui& ui, Canvas& canvas, Rect row);

    PromptBox prompt_;
    bool typing_ = false;
    bool starts_typing_ = false;
};

}  // namespace blockscope
