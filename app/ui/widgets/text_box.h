#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// A text box that follows `Ui::texts_replaced`, even while it is being typed in. It has one line and a hint or, given
/// a size, several lines. Lines pasted into one line are joined with a space. Esc leaves it and keeps the text. Gives
/// what ImGui's own does.
bool text_box(Ui& ui, const std::string& name, const char* hint, std::string& text, ImGuiInputTextFlags flags = 0,
              Point size = {});

/// A box of one line for a value that applies on leaving it. Esc leaves it and takes the typing back.
bool value_box(Ui& ui, const std::string& name, std::string& text, ImGuiInputTextFlags flags = 0);

/// A box of one line for text that a model reads: pasted line ends stay, and show as ↵.
bool verbatim_box(Ui& ui, const std::string& name, const char* hint, std::string& text, ImGuiInputTextFlags flags = 0);

/// How wide this text is in a box of one line.
float width_in_box(std::string_view text);

/// ImGui drops control characters, so a box holds a stand-in for each. This is what to draw for a character of a box:
/// a stand-in's sign, or else the character itself.
char32_t sign_in_box(char32_t character);

}  // namespace blockscope
