#pragma once

#include <optional>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// Moves the cursor: by buttons, keys, playing and scrubbing. It also says what the current step does.
class Transport {
public:
    static constexpr float height = 66;

    void draw(Ui& ui, Rect area);
    /// Its keys and playing, without the bar.
    void follow(Ui& ui);

private:
    void draw_buttons(Ui& ui, Rect row);
    void follow_keys(Ui& ui);
    void toggle_play(Ui& ui);
    void play(Ui& ui);

    /// When the next step is due, while playing.
    std::optional<double> due_;
};

}  // namespace blockscope
