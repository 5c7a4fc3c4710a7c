#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include <optional>
#include <string_view>

#include "app/draw/fonts/glyph_bitmap.h"

namespace blockscope {

/// It owns its faces. Only one thread at a time may use it and them.
class FreeType {
public:
    FreeType();
    FreeType(const FreeType&) = delete;
    FreeType& operator=(const FreeType&) = delete;
    ~FreeType() { FT_Done_FreeType(library_); }

    /// Null if the bytes are no font. They must outlive this.
    FT_Face open(std::string_view bytes, int face = 0) const;

private:
    FT_Library library_ = nullptr;
};

/// Nothing if FreeType cannot draw it. A font that is not scalable, as of emoji, has pictures of a fixed size.
std::optional<GlyphBitmap> render_glyph(FT_Face face, FT_UInt index, float pixels, float shift);

/// In ems. A font that is not scalable must have just drawn the glyph.
float advance_of(FT_Face face, FT_UInt index);

}  // namespace blockscope
