#include "app/shell/key_names.h"

#include "engine/base/text.h"

namespace blockscope {

std::optional<KeyPress> key_shortcut(const KeyStroke& stroke) {
    if (!stroke.name.empty()) return KeyPress{stroke.name, stroke.is_chord, stroke.shift};
    // A chord types no character, so it goes by the key's label, or by its place if that is not Latin.
    const std::string& label = stroke.label.empty() ? stroke.place : stroke.label;
    if (!stroke.is_chord || label.empty()) return std::nullopt;
    return KeyPress{label, true, stroke.shift && label >= "a" && label <= "z"};
}

KeyPress character_shortcut(char32_t character, const KeyStroke& stroke) {
    constexpr std::u32string_view shortcut_signs = U"/[]+=-.?";
    const std::string typed = lower_case(to_utf8(character));
    if (character == ' ') return KeyPress{"space", false, stroke.shift};
    if (typed >= "a" && typed <= "z") return KeyPress{typed, false, stroke.shift};
    if ((character >= '0' && character <= '9') || shortcut_signs.find(character) != std::u32string_view::npos)
        return KeyPress{typed};
    // "Shift+5" is the other character of the 5's key. On a French keyboard it is the digit that takes Shift.
    if (stroke.place >= "0" && stroke.place <= "9") return KeyPress{stroke.place, false, true};
    if (!stroke.place.empty() && stroke.label.empty()) return KeyPress{stroke.place, false, stroke.shift};
    // It does nothing, but is still "any key".
    return KeyPress{typed};
}

}  // namespace blockscope
