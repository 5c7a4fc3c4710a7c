#include "app/draw/fonts/code_point_box.h"

#include <array>
#include <cmath>

#include "app/draw/fonts/fonts.h"

namespace blockscope {
namespace {

/// 3 × 5 dots, an octal digit to a row. A font's own digits would be a blur at half the size of small text.
constexpr std::array<unsigned, 16> hex_digit_dots{075557, 026227, 071747, 071717, 055711, 074717, 074757, 071122,
                                                  075757, 075717, 025755, 065656, 034443, 065556, 074747, 074744};

int digits_in_row(char32_t character) {
    return character > 0xFFFF ? 3 : 2;
}

/// Whether the dot at (x, y) from the first digit's corner is set. Digits are one dot apart.
bool is_digit_dot(char32_t character, int x, int y) {
    const int columns = digits_in_row(character);
    if (x < 0 || y < 0 || x >= 4 * columns || y >= 12 || x % 4 == 3 || y % 6 == 5) return false;
    const int digits_after = 2 * columns - 1 - (y / 6 * columns + x / 4);
    const unsigned dots = hex_digit_dots.at((character >> (4 * digits_after)) & 15U);
    return ((dots >> (14 - 3 * (y % 6) - x % 4)) & 1U) != 0;
}

}  // namespace

float code_point_box_advance(char32_t character) {
    return static_cast<float>(digits_in_row(character) + 1) / 3;
}

GlyphBitmap code_point_box(char32_t character, float pixels) {
    constexpr float dots_in_em = 12;
    const int dot = std::max(1, static_cast<int>(pixels / dots_in_em));
    const int margin = pixels >= dots_in_em ? 2 : 0;
    const int across = 4 * digits_in_row(character) - 1 + 2 * margin;
    const int down = 11 + 2 * margin;

    GlyphBitmap box{.width = across * dot, .height = down * dot};
    box.left = static_cast<int>((code_point_box_advance(character) * pixels - static_cast<float>(box.width)) / 2);
    box.top = -static_cast<int>(std::lround(Fonts::baseline_drop * pixels + static_cast<float>(box.height) / 2));
    for (int row = 0; row < box.height; ++row) {
        for (int column = 0; column < box.width; ++column) {
            const int x = column / dot;
            const int y = row / dot;
            const bool frame = margin > 0 && (x == 0 || y == 0 || x == across - 1 || y == down - 1);
            const int alpha = frame ? 110 : is_digit_dot(character, x - margin, y - margin) ? 255 : 0;
            box.pixels.push_back({255, 255, 255, static_cast<std::uint8_t>(alpha)});
        }
    }
    return box;
}

}  // namespace blockscope
