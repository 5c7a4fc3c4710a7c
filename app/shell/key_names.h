#pragma once

#include <optional>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// A key as GLFW reports it: `key` is its place on a US keyboard, or 0 for a character that came with no key.
struct KeyStroke {
    int key = 0;
    int scancode = 0;
    int modifiers = 0;

    /// Whether Ctrl or Command is held, so that it types nothing.
    bool is_chord() const;
};

/// The shortcut of a key that types nothing: an arrow, Escape, Ctrl+Z and so on.
std::optional<KeyPress> key_shortcut(KeyStroke stroke);

/// The shortcut of a typed character, wherever the layout puts it and whichever of Shift and AltGr it takes.
KeyPress character_shortcut(char32_t character, KeyStroke stroke);

}  // namespace blockscope
