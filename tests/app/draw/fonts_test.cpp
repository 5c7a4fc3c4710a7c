#include "app/draw/fonts/fonts.h"

#include <set>

#include "app/draw/export/raster.h"
#include "app/draw/fonts/code_point_box.h"
#include "engine/base/random.h"
#include "support/catch.h"

using namespace blockscope;

namespace {

std::string glyph_as_text(const GlyphBitmap& glyph) {
    std::string rows;
    for (std::size_t at = 0; at < glyph.pixels.size(); ++at) {
        if (at % glyph.width == 0) rows += '\n';
        rows += glyph.pixels[at].a > 127 ? '#' : '.';
    }
    return rows;
}

}  // namespace

TEST_CASE("A character that no font has shows its code point", "[fonts]") {
    CHECK(glyph_as_text(Fonts().rasterise(0x10FFFE, Face::Bold, 10, 0)) == R"(
.#..###.###
##..#.#.#..
.#..#.#.###
.#..#.#.#..
###.###.#..
...........
###.###.###
#...#...#..
###.###.###
#...#...#..
#...#...###)");
}

TEST_CASE("No two code points get the same box, and each fits its advance", "[fonts]") {
    Random random(1);
    for (const float pixels : {9.0F, 12.0F, 13.2F, 24.0F, 40.0F}) {
        std::set<char32_t> characters;
        std::set<std::string> boxes;
        for (int draw = 0; draw < 200; ++draw) {
            // Neighbours differ least.
            const auto character = static_cast<char32_t>(0xFF80 + random.below(0x100));
            const GlyphBitmap box = code_point_box(character, pixels);
            characters.insert(character);
            boxes.insert(glyph_as_text(box));
            REQUIRE(box.left >= 0);
            REQUIRE(box.left + box.width <= code_point_box_advance(character) * pixels);
        }
        CHECK(boxes.size() == characters.size());
    }
}

TEST_CASE("Japanese, Korean, Thai and emoji come from the system's fonts", "[fonts]") {
    const Fonts fonts;
    for (const Face face : {Face::Regular, Face::Bold, Face::Mono}) {
        std::set<std::string> shapes;
        for (const char32_t character : std::u32string_view(U"日あ한ไ🦊🐙")) {
            CAPTURE(static_cast<unsigned>(character));
            const GlyphBitmap glyph = fonts.rasterise(character, face, 20, 0);
            CHECK(glyph.pixels != code_point_box(character, 20).pixels);
            CHECK(glyph.height == Approx(20).margin(8));
            CHECK(fonts.advance(character, face) == Approx(0.9).margin(0.6));
            CHECK(shapes.insert(glyph_as_text(glyph)).second);
        }
    }
}

TEST_CASE("An emoji keeps its colours in an exported picture", "[fonts]") {
    const Fonts fonts;
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 40, 40});
    canvas.text(Point{5, 20}, "🟩", canvas.body().sized(24));
    Raster raster({40, 40}, 1, {255, 255, 255}, fonts);
    raster.paint(canvas.drawing).finish();
    const Colour middle = raster.pixels[20 * 40 + 20];
    CHECK(middle.g > middle.r + 30);
    CHECK(middle.g > middle.b + 30);
}
