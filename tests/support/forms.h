#pragma once

#include "support/driver.h"

namespace blockscope::testing {

inline void fill_in(Driver& window, const std::string& control, const std::string& text) {
    window.click(control);
    window.press({"ctrl+a"});
    window.type(text);
    window.press({"Return"});
}

/// From the home folder, since xdotool can drop the accent in that folder's own path.
inline void answer_dialog(Driver& window, const std::string& path) {
    window.click("dialog home");
    fill_in(window, "dialog name", path);
}

inline void give_path(Driver& window, const std::string& button, const std::string& path) {
    window.click(button);
    answer_dialog(window, path);
}

}  // namespace blockscope::testing
