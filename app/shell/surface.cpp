#include "app/shell/surface.h"

#include <imgui.h>

#include "app/platform/clipboard.h"

namespace blockscope {

Surface::Surface() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    // A blinking caret would keep the window from sleeping.
    io.ConfigInputTextCursorBlink = false;
    io.BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
    io.ClipboardUserData = this;
    io.GetClipboardTextFn = [](void* self) {
        const std::optional<std::string>& text = static_cast<Surface*>(self)->pasted_ = clipboard_text();
        return text ? text->c_str() : nullptr;
    };
    io.SetClipboardTextFn = [](void* /*self*/, const char* text) { set_clipboard_text(text); };
}

Surface::~Surface() {
    ImGui::DestroyContext();
}

}  // namespace blockscope
