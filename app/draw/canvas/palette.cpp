#include "app/draw/canvas/palette.h"

#include <cmath>

namespace blockscope {
namespace {

constexpr std::array<Colour, 8> head_hues{rgb(0x56B4E9), rgb(0xE69F00), rgb(0xCC79A7), rgb(0x6FAF3C),
                                          rgb(0xD4C21A), rgb(0x5A6FD8), rgb(0xE8756A), rgb(0x9AA0A8)};

constexpr Palette light_palette{
    .page = rgb(0xF1F3F6),
    .card = rgb(0xFFFFFF),
    .well = rgb(0xECEEF2),
    .rule = rgb(0xD9DDE4),
    .ink = rgb(0x1B2130),
    .soft_ink = rgb(0x596275),
    .faint_ink = rgb(0x8D95A5),
    .stream = rgb(0x4A5568),
    .norm = rgb(0x7B52BE),
    .attention = rgb(0x0072B2),
    .ffn = rgb(0xC95400),
    .link = rgb(0xB0306E),
    .good = rgb(0x0B7040),
    .bad = rgb(0xBE2525),
    .warning = rgb(0x8A5A00),
    .heads = head_hues,
    .ramp = {rgb(0x01665E), rgb(0x6DBDB3), rgb(0xF6F5F1), rgb(0xD8B365), rgb(0x8C510A)},
};

constexpr Palette dark_palette{
    .page = rgb(0x11141A),
    .card = rgb(0x1B1F28),
    .well = rgb(0x282D39),
    .rule = rgb(0x394050),
    .ink = rgb(0xE9ECF2),
    .soft_ink = rgb(0xA9B1C1),
    .faint_ink = rgb(0x747D90),
    .stream = rgb(0xAEB7C7),
    .norm = rgb(0xB79AF0),
    .attention = rgb(0x4FAEEB),
    .ffn = rgb(0xF58B45),
    .link = rgb(0xEE82B4),
    .good = rgb(0x5BD18F),
    .bad = rgb(0xFF8585),
    .warning = rgb(0xEDC15B),
    .heads = head_hues,
    .ramp = {rgb(0x7FE0D2), rgb(0x2A8A80), rgb(0x30343B), rgb(0x9A7030), rgb(0xF2CF8A)},
};

/// A projector washes out pale greys, and a lit room washes out a dark page.
constexpr Palette contrast_palette{
    .page = rgb(0xFFFFFF),
    .card = rgb(0xFFFFFF),
    .well = rgb(0xDDE0E6),
    .rule = rgb(0x858C99),
    .ink = rgb(0x000000),
    .soft_ink = rgb(0x1F2430),
    .faint_ink = rgb(0x4A5160),
    .stream = rgb(0x232A38),
    .norm = rgb(0x55279E),
    .attention = rgb(0x004C85),
    .ffn = rgb(0x963500),
    .link = rgb(0x8E0F4E),
    .good = rgb(0x00542B),
    .bad = rgb(0xA00000),
    .warning = rgb(0x664000),
    .heads = head_hues,
    .ramp = {rgb(0x00453F), rgb(0x45AB9F), rgb(0xF6F5F1), rgb(0xD1A03C), rgb(0x663600)},
};

}  // namespace

Colour Palette::role(Role of) const {
    switch (of) {
        case Role::Norm: return norm;
        case Role::Attention: return attention;
        case Role::Ffn: return ffn;
        case Role::Link: return link;
        case Role::Stream: return stream;
        default: return ink;
    }
}

Colour Palette::value(float share) const {
    if (std::isnan(share)) return bad;
    const float at = (std::clamp(share, -1.0F, 1.0F) + 1) * 2;
    const std::size_t below = std::min<std::size_t>(3, static_cast<std::size_t>(at));
    return blend(ramp.at(below), ramp.at(below + 1), at - static_cast<float>(below));
}

Colour Palette::ink_on(Colour background) {
    const int brightness = 299 * background.r + 587 * background.g + 114 * background.b;
    return brightness > 128'000 ? rgb(0x14171F) : rgb(0xFFFFFF);
}

const Palette& palette_of(Theme theme) {
    return theme == Theme::Dark ? dark_palette : theme == Theme::Contrast ? contrast_palette : light_palette;
}

}  // namespace blockscope
