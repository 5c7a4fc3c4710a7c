#pragma once

#include <optional>
#include <string>

namespace blockscope {

// For the window's thread, while the window is open.

/// Empty if the clipboard holds no text. Nothing if the platform must ask first; it then presses Ctrl+V itself.
std::optional<std::string> clipboard_text();
void set_clipboard_text(const std::string& text);

}  // namespace blockscope
