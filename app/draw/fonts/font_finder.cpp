#include "app/draw/fonts/font_finder.h"

#include "app/platform/storage.h"

namespace blockscope {

std::string_view FontFinder::contents_of(const std::string& path) try {
    const auto [file, is_new] = files_.try_emplace(path);
    if (is_new) {
        const ByteSource source = open_file(path);
        file->second = source.read({0, source.size});
    }
    return file->second;
} catch (const InputError&) {
    // The next font may do.
    return {};
}

FontFinder::Found FontFinder::find(char32_t character, bool bold) {
    for (const FontFile& file : installed_.try_emplace(bold, bold).first->second.with(character)) {
        const std::string_view bytes = contents_of(file.path);
        FT_Face& face = faces_[{file.path, file.face}];
        if (face == nullptr) face = freetype_.open(bytes, file.face);
        if (face == nullptr) continue;
        const FT_UInt index = FT_Get_Char_Index(face, character);
        const std::optional<GlyphBitmap> trial = render_glyph(face, index, 16, 0);
        // FreeType draws nothing for a colour font made of gradients.
        if (index != 0 && trial && !(FT_HAS_COLOR(face) && trial->pixels.empty()))
            return {bytes, file.face, advance_of(face, index)};
    }
    return {};
}

}  // namespace blockscope
