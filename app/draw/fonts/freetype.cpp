#include "app/draw/fonts/freetype.h"

#include FT_ADVANCES_H

#include <array>
#include <cmath>
#include <span>
#include <stdexcept>

namespace blockscope {
namespace {

const unsigned char* row_of(const FT_Bitmap& bitmap, int row) {
    return bitmap.buffer + static_cast<std::ptrdiff_t>(row) * bitmap.pitch;
}

GlyphBitmap ink_bitmap(const FT_GlyphSlotRec& slot) {
    GlyphBitmap bitmap{slot.bitmap_left, -slot.bitmap_top, static_cast<int>(slot.bitmap.width),
                       static_cast<int>(slot.bitmap.rows)};
    for (int row = 0; row < bitmap.height; ++row) {
        for (const unsigned char coverage : std::span(row_of(slot.bitmap, row), bitmap.width))
            bitmap.pixels.push_back({255, 255, 255, coverage});
    }
    return bitmap;
}

/// The mean colour of a block of FreeType's pixels, which are blue, green and red times alpha, then alpha.
Colour mean_colour(const FT_Bitmap& source, std::pair<int, int> columns, std::pair<int, int> rows) {
    std::array<int, 4> sums{};
    for (int row = rows.first; row < rows.second; ++row) {
        for (int byte = 4 * columns.first; byte < 4 * columns.second; ++byte)
            sums.at(byte % 4) += row_of(source, row)[byte];
    }
    const auto channel = [&](int sum) {
        return static_cast<std::uint8_t>(std::min(255, 255 * sum / std::max(sums[3], 1)));
    };
    const int count = (columns.second - columns.first) * (rows.second - rows.first);
    return {channel(sums[2]), channel(sums[1]), channel(sums[0]), static_cast<std::uint8_t>(sums[3] / count)};
}

GlyphBitmap colour_bitmap(const FT_GlyphSlotRec& slot, float scale) {
    const auto scaled = [&](int length) { return static_cast<int>(std::lround(static_cast<float>(length) * scale)); };
    const auto width = static_cast<int>(slot.bitmap.width);
    const auto height = static_cast<int>(slot.bitmap.rows);
    GlyphBitmap bitmap{scaled(slot.bitmap_left), -scaled(slot.bitmap_top), scaled(width), scaled(height), {}, true};
    const auto block = [](int at, int parts, int whole) {
        return std::pair(at * whole / parts, std::max((at + 1) * whole / parts, at * whole / parts + 1));
    };
    for (int row = 0; row < bitmap.height; ++row) {
        for (int column = 0; column < bitmap.width; ++column) {
            bitmap.pixels.push_back(
                mean_colour(slot.bitmap, block(column, bitmap.width, width), block(row, bitmap.height, height)));
        }
    }
    return bitmap;
}

}  // namespace

FreeType::FreeType() {
    if (FT_Init_FreeType(&library_) != 0) throw std::runtime_error("FreeType could not start.");
}

FT_Face FreeType::open(std::string_view bytes, int face) const {
    FT_Face opened = nullptr;
    const auto size = static_cast<FT_Long>(bytes.size());
    return FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(bytes.data()), size, face, &opened) == 0
               ? opened
               : nullptr;
}

std::optional<GlyphBitmap> render_glyph(FT_Face face, FT_UInt index, float pixels, float shift) {
    FT_Int32 flags = FT_LOAD_RENDER | FT_LOAD_COLOR;
    float scale = 1;
    if (FT_IS_SCALABLE(face)) {
        FT_Vector offset{std::lround(shift * 64), 0};
        FT_Set_Char_Size(face, 0, std::lround(pixels * 64), 72, 72);
        FT_Set_Transform(face, nullptr, &offset);
        flags |= FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP;
    } else {
        if (FT_Select_Size(face, face->num_fixed_sizes - 1) != 0) return std::nullopt;
        scale = pixels / static_cast<float>(face->size->metrics.y_ppem);
    }
    if (FT_Load_Glyph(face, index, flags) != 0) return std::nullopt;
    if (face->glyph->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA) return colour_bitmap(*face->glyph, scale);
    return FT_IS_SCALABLE(face) ? std::optional(ink_bitmap(*face->glyph)) : std::nullopt;
}

float advance_of(FT_Face face, FT_UInt index) {
    if (!FT_IS_SCALABLE(face))
        return static_cast<float>(face->glyph->advance.x) / 64 / static_cast<float>(face->size->metrics.y_ppem);
    FT_Fixed units = 0;
    FT_Get_Advance(face, index, FT_LOAD_NO_SCALE, &units);
    return static_cast<float>(units) / static_cast<float>(face->units_per_EM);
}

}  // namespace blockscope
