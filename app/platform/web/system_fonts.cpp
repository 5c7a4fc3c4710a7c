#include "app/platform/system_fonts.h"

#include "app/platform/web/page.h"

namespace blockscope {

std::optional<DrawnCharacter> draw_with_system_font(char32_t character, bool bold, float pixels) {
    if (character < ' ') return std::nullopt;
    const JsValue drawn = page_part("fonts").call<JsValue>("draw", static_cast<int>(character), bold, pixels);
    if (drawn.isNull()) return std::nullopt;
    return DrawnCharacter{drawn["left"].as<int>(),  drawn["top"].as<int>(),       drawn["advance"].as<float>(),
                          drawn["width"].as<int>(), drawn["coloured"].as<bool>(), drawn["pixels"].as<std::string>()};
}

/// A page cannot read font files.
struct SystemFonts::Catalogue {};

SystemFonts::SystemFonts(bool /*bold*/) {}

SystemFonts::~SystemFonts() = default;

std::vector<FontFile> SystemFonts::with(char32_t /*character*/) const {
    return {};
}

}  // namespace blockscope
