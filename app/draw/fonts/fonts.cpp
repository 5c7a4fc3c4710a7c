#include "app/draw/fonts/fonts.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H

#include <array>
#include <cmath>
#include <stdexcept>
#include <unordered_map>

#include "engine/base/text.h"

namespace blockscope {

struct Fonts::Faces {
    struct Glyph {
        FT_Face face = nullptr;
        FT_UInt index = 0;
        float advance = 0;
    };

    const Glyph& glyph(char32_t character, Face face) {
        auto& known = glyphs.at(static_cast<std::size_t>(face));
        if (const auto found = known.find(character); found != known.end()) return found->second;
        Glyph made{files.at(static_cast<std::size_t>(face))};
        if (FT_Get_Char_Index(made.face, character) == 0) made.face = files.back();
        made.index = FT_Get_Char_Index(made.face, character);
        FT_Fixed units = 0;
        FT_Get_Advance(made.face, made.index, FT_LOAD_NO_SCALE, &units);
        made.advance = static_cast<float>(units) / static_cast<float>(made.face->units_per_EM);
        return known[character] = made;
    }

    FT_Library library = nullptr;
    std::array<FT_Face, 4> files{};
    std::array<std::unordered_map<char32_t, Glyph>, 3> glyphs;
    /// Nearly all text is ASCII, whose advances are kept without hashing; 0 until first needed.
    std::array<std::array<float, 128>, 3> ascii_advances{};
};

Fonts::Fonts() : faces_(std::make_unique<Faces>()) {
    if (FT_Init_FreeType(&faces_->library) != 0) throw std::runtime_error("FreeType could not start.");
    std::size_t slot = 0;
    for (const std::string_view name : {"regular", "bold", "mono", "fallback"}) {
        const std::string_view bytes = find_asset(embedded_fonts(), name);
        if (FT_New_Memory_Face(faces_->library, reinterpret_cast<const FT_Byte*>(bytes.data()), std::ssize(bytes), 0,
                               &faces_->files.at(slot++)) != 0) {
            throw std::runtime_error("An embedded font could not be read.");
        }
    }
}

Fonts::~Fonts() {
    FT_Done_FreeType(faces_->library);
}

float Fonts::advance(char32_t character, Face face) const {
    auto& ascii = faces_->ascii_advances.at(static_cast<std::size_t>(face));
    if (character >= ascii.size()) return faces_->glyph(character, face).advance;
    if (ascii[character] == 0) ascii[character] = faces_->glyph(character, face).advance;
    return ascii[character];
}

float Fonts::width(std::string_view text, float size, Face face) const {
    float ems = 0;
    for (std::size_t at = 0; at < text.size();) ems += advance(next_character(text, at), face);
    return ems * size;
}

GlyphBitmap Fonts::rasterise(char32_t character, Face face, float pixels, float shift) const {
    const Faces::Glyph& glyph = faces_->glyph(character, face);
    FT_Vector offset{std::lround(shift * 64), 0};
    FT_Set_Char_Size(glyph.face, 0, std::lround(pixels * 64), 72, 72);
    FT_Set_Transform(glyph.face, nullptr, &offset);
    if (FT_Load_Glyph(glyph.face, glyph.index, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) != 0)
        return {};

    const FT_GlyphSlotRec& slot = *glyph.face->glyph;
    GlyphBitmap bitmap{slot.bitmap_left,
                       -slot.bitmap_top,
                       static_cast<int>(slot.bitmap.width),
                       static_cast<int>(slot.bitmap.rows),
                       {}};
    for (int row = 0; row < bitmap.height; ++row) {
        const unsigned char* pixels_of_row = slot.bitmap.buffer + static_cast<std::ptrdiff_t>(row) * slot.bitmap.pitch;
        bitmap.coverage.insert(bitmap.coverage.end(), pixels_of_row, pixels_of_row + bitmap.width);
    }
    return bitmap;
}

}  // namespace blockscope
