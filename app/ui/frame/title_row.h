#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

/// The item of the File menu that is also a button, where there is room.
constexpr const char* copy_link_label = "Copy link";

/// The page tabs, or a drop-down where they do not fit, and the window's own buttons. Returns whether Present was
/// pressed.
bool draw_title_row(Ui& ui, Rect row, const std::vector<Page>& pages, const Page& current, bool& help_open);

/// A badge at the right of `row`, if it fits, that says whether the weights behind the panels are as they were trained.
void draw_provenance(Ui& ui, Canvas& canvas, Rect row);

void toggle_contrast(Ui& ui);

}  // namespace blockscope
