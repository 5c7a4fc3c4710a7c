#pragma once

#include "app/draw/fonts/glyph_bitmap.h"

namespace blockscope {

/// What is drawn for a character that no font has: its four or six hex digits in two rows, in a box if there is room.
/// `pixels` is the size of the em.
GlyphBitmap code_point_box(char32_t character, float pixels);

/// In ems.
float code_point_box_advance(char32_t character);

}  // namespace blockscope
