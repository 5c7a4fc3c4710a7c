#include "app/shell/key_names.h"

#include <GLFW/glfw3.h>

#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The signs that are shortcuts.
constexpr std::u32string_view shortcut_signs = U"/[]+=-.?";

bool on_letter_key(KeyStroke stroke) {
    return stroke.key >= GLFW_KEY_A && stroke.key <= GLFW_KEY_Z;
}

bool on_digit_key(KeyStroke stroke) {
    return stroke.key >= GLFW_KEY_0 && stroke.key <= GLFW_KEY_9;
}

/// GLFW numbers letter and digit keys by their ASCII codes.
std::string us_label(KeyStroke stroke) {
    return lower_case(to_utf8(stroke.key));
}

/// What the key types with no modifier in the user's layout; empty unless that is ASCII.
std::string ascii_label(KeyStroke stroke) {
    const char* label = glfwGetKeyName(stroke.key, stroke.scancode);
    return label != nullptr && std::string_view(label).size() == 1 ? label : "";
}

}  // namespace

bool KeyStroke::is_chord() const {
    // Windows reports AltGr as Ctrl and Alt.
    return (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) == GLFW_MOD_CONTROL || (modifiers & GLFW_MOD_SUPER) != 0;
}

std::optional<KeyPress> key_shortcut(KeyStroke stroke) {
    constexpr std::array<std::pair<int, const char*>, 16> named{{
        {GLFW_KEY_PAUSE, "pause"},
        {GLFW_KEY_LEFT, "left"},
        {GLFW_KEY_RIGHT, "right"},
        {GLFW_KEY_UP, "up"},
        {GLFW_KEY_DOWN, "down"},
        {GLFW_KEY_HOME, "home"},
        {GLFW_KEY_END, "end"},
        {GLFW_KEY_ESCAPE, "escape"},
        {GLFW_KEY_ENTER, "enter"},
        {GLFW_KEY_KP_ENTER, "enter"},
        {GLFW_KEY_PAGE_UP, "page-up"},
        {GLFW_KEY_PAGE_DOWN, "page-down"},
        {GLFW_KEY_TAB, "tab"},
        {GLFW_KEY_BACKSPACE, "backspace"},
        {GLFW_KEY_DELETE, "delete"},
        {GLFW_KEY_INSERT, "insert"},
    }};
    const bool ctrl = stroke.is_chord();
    const bool shift = (stroke.modifiers & GLFW_MOD_SHIFT) != 0;
    for (const auto& [code, name] : named) {
        if (code == stroke.key) return KeyPress{name, ctrl, shift};
    }
    if (stroke.key >= GLFW_KEY_F1 && stroke.key <= GLFW_KEY_F12)
        return KeyPress{"f" + std::to_string(stroke.key - GLFW_KEY_F1 + 1), ctrl, shift};
    if (!ctrl) return std::nullopt;

    // A chord types no character, so it goes by the key's label, or by its place if that is not Latin.
    std::string label = ascii_label(stroke);
    if (label.empty() && (on_letter_key(stroke) || on_digit_key(stroke))) label = us_label(stroke);
    if (label.empty()) return std::nullopt;
    return KeyPress{label, true, shift && label >= "a" && label <= "z"};
}

KeyPress character_shortcut(char32_t character, KeyStroke stroke) {
    const bool shift = (stroke.modifiers & GLFW_MOD_SHIFT) != 0;
    const std::string typed = lower_case(to_utf8(character));
    if (character == ' ') return KeyPress{"space", false, shift};
    if (typed >= "a" && typed <= "z") return KeyPress{typed, false, shift};
    if ((character >= '0' && character <= '9') || shortcut_signs.find(character) != std::u32string_view::npos)
        return KeyPress{typed};
    // "Shift+5" is the other character of the 5's key. On a French keyboard it is the digit that takes Shift.
    if (on_digit_key(stroke)) return KeyPress{us_label(stroke), false, true};
    if (on_letter_key(stroke) && ascii_label(stroke).empty()) return KeyPress{us_label(stroke), false, shift};
    // It does nothing, but is still "any key".
    return KeyPress{typed};
}

}  // namespace blockscope
