#pragma once

#include "app/ui/frame/ui.h"

namespace blockscope {

/// A prompt, applied as it is typed. An unknown token is underlined, and known ones are offered in its place.
class PromptBox {
public:
    enum class Of { Prompt, Source };
    explicit PromptBox(Of of = Of::Prompt) : of_(of) {}

    void draw(Ui& ui, Rect box, bool takes_keyboard = false);

private:
    std::string text_on_show(const View& view) const;
    void submit(Ui& ui);
    void mark_unknown_token(Ui& ui, Rect box);
    void offer_vocabulary(Ui& ui, Rect box, const Piece& unknown);

    Of of_;
    std::string text_;
    /// The scene's prompt when text_ was last in step with it.
    std::string synced_;
};

}  // namespace blockscope
