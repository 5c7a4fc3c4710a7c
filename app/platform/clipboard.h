#pragma once

#include <string>

namespace blockscope {

// For the window's thread, while the window is open.

/// Empty if the clipboard holds no text.
std::string clipboard_text();
void set_clipboard_text(const std::string& text);

}  // namespace blockscope
