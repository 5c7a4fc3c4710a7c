#pragma once

#include "app/ui/frame/ui.h"

namespace blockscope {

/// Why the last change was refused, with a button for each nearest valid setting.
void draw_problem_card(Ui& ui, const Problem& problem, Point corner);

/// The sheet of keyboard shortcuts.
void draw_help_card(Ui& ui, Rect area, bool& open);

/// The tip without the shortcut at its end, if that is the browser's.
std::string with_usable_keys(std::string tip);

}  // namespace blockscope
