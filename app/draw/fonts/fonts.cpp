#include "app/draw/fonts/fonts.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>
#include <unordered_map>

#include "app/draw/fonts/code_point_box.h"
#include "app/platform/system_fonts.h"
#include "engine/base/text.h"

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

/// Nothing if FreeType cannot draw it. A font that is not scalable, as of emoji, has pictures of a fixed size.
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

GlyphBitmap bitmap_of(const DrawnCharacter& drawn) {
    std::vector<Colour> pixels(drawn.pixels.size() / sizeof(Colour));
    std::ranges::copy(drawn.pixels, reinterpret_cast<char*>(pixels.data()));
    const int height = static_cast<int>(pixels.size()) / drawn.width;
    return {drawn.left, drawn.top, drawn.width, height, std::move(pixels), drawn.coloured};
}

/// In ems. A font that is not scalable must have just drawn the glyph.
float advance_of(FT_Face face, FT_UInt index) {
    if (!FT_IS_SCALABLE(face))
        return static_cast<float>(face->glyph->advance.x) / 64 / static_cast<float>(face->size->metrics.y_ppem);
    FT_Fixed units = 0;
    FT_Get_Advance(face, index, FT_LOAD_NO_SCALE, &units);
    return static_cast<float>(units) / static_cast<float>(face->units_per_EM);
}

}  // namespace

struct Fonts::Faces {
    struct Glyph {
        /// Null if no font file has the character.
        FT_Face face = nullptr;
        FT_UInt index = 0;
        float advance = 0;
    };

    const Glyph& glyph(char32_t character, Face face) {
        auto& known = glyphs.at(static_cast<std::size_t>(face));
        if (const auto found = known.find(character); found != known.end()) return found->second;
        for (FT_Face file : {files.at(static_cast<std::size_t>(face)), files.back()}) {
            if (const FT_UInt index = FT_Get_Char_Index(file, character); index != 0)
                return known[character] = {file, index, advance_of(file, index)};
        }
        const std::optional<Glyph> found = character < ' ' ? std::nullopt : system_glyph(character, face == Face::Bold);
        if (found) return known[character] = *found;
        constexpr float trial_pixels = 32;
        const std::optional<DrawnCharacter> drawn = draw_with_system_font(character, face == Face::Bold, trial_pixels);
        return known[character] = {nullptr, 0,
                                   drawn ? drawn->advance / trial_pixels : code_point_box_advance(character)};
    }

    std::optional<Glyph> system_glyph(char32_t character, bool bold) {
        for (const FontFile& file : system.try_emplace(bold, bold).first->second.with(character)) {
            FT_Face& face = system_files[{file.path, file.face}];
            if (face == nullptr && FT_New_Face(library, file.path.c_str(), file.face, &face) != 0) continue;
            const FT_UInt index = FT_Get_Char_Index(face, character);
            const std::optional<GlyphBitmap> trial = render_glyph(face, index, 16, 0);
            // FreeType draws nothing for a colour font made of gradients.
            if (index != 0 && trial && !(FT_HAS_COLOR(face) && trial->pixels.empty()))
                return Glyph{face, index, advance_of(face, index)};
        }
        return std::nullopt;
    }

    FT_Library library = nullptr;
    std::array<FT_Face, 4> files{};
    /// The regular and the bold ones, each once a character has needed them.
    std::map<bool, SystemFonts> system;
    std::map<std::pair<std::string, int>, FT_Face> system_files;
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
    if (glyph.face != nullptr) return render_glyph(glyph.face, glyph.index, pixels, shift).value_or(GlyphBitmap{});
    const std::optional<DrawnCharacter> drawn = draw_with_system_font(character, face == Face::Bold, pixels);
    return drawn ? bitmap_of(*drawn) : code_point_box(character, pixels);
}

}  // namespace blockscope
