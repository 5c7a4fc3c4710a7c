#include "app/platform/clipboard.h"

#include <GLFW/glfw3.h>

namespace blockscope {

std::optional<std::string> clipboard_text() {
    const char* text = glfwGetClipboardString(nullptr);
    return text != nullptr ? text : "";
}

void set_clipboard_text(const std::string& text) {
    glfwSetClipboardString(nullptr, text.c_str());
}

}  // namespace blockscope
