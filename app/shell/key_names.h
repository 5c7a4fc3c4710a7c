#pragma once

#include <optional>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// A key that has gone down. All of it is empty for a character that came with no key.
struct KeyStroke {
    /// Of a key that types nothing, as a KeyPress has it.
    std::string name;
    /// The letter or digit in its place on a US keyboard, if any.
    std::string place;
    /// What it types with no modifier in the user's layout, if that is ASCII.
    std::string label;
    /// Whether Ctrl or Command is held, so that it types nothing.
    bool is_chord = false;
    bool shift = false;
};

/// The shortcut of a key that types nothing: an arrow, Escape, Ctrl+Z and so on.
std::optional<KeyPress> key_shortcut(const KeyStroke& stroke);

/// The shortcut of a typed character, wherever the layout puts it and whichever of Shift and AltGr it takes.
KeyPress character_shortcut(char32_t character, const KeyStroke& stroke);

}  // namespace blockscope
