#pragma once

#include "app/ui/frame/ui.h"

namespace blockscope {

/// The prompt, applied as it is typed. An unknown token is underlined, and the vocabulary offered in its place.
class PromptBox {
public:
    void draw(Ui& ui, Rect box);
    /// Whether it is showing the open problem itself.
    bool explains_problem() const { return explains_problem_; }

private:
    void submit(Ui& ui);
    void offer_vocabulary(Ui& ui, Rect box, const Piece& unknown);

    std::string text_;
    /// The scene's prompt when text_ was last in step with it.
    std::string synced_;
    bool explains_problem_ = false;
};

}  // namespace blockscope
