#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace blockscope {

/// A face in a font file, as FreeType numbers them.
struct FontFile {
    std::string path;
    int face = 0;
};

/// A character as the platform has drawn it, in white unless it has colours of its own.
struct DrawnCharacter {
    /// From the pen on the baseline to the corner, and on to the next pen, in pixels.
    int left = 0;
    int top = 0;
    float advance = 0;
    int width = 0;
    bool coloured = false;
    /// Red, green, blue and alpha, row by row.
    std::string pixels;
};

/// For a platform that gives no font files. Nothing elsewhere, and nothing if no font has the character.
std::optional<DrawnCharacter> draw_with_system_font(char32_t character, bool bold, float pixels);

/// The fonts installed on this computer. Making one reads their index, so make it only when it is needed.
class SystemFonts {
public:
    explicit SystemFonts(bool bold);
    SystemFonts(const SystemFonts&) = delete;
    SystemFonts& operator=(const SystemFonts&) = delete;
    ~SystemFonts();

    /// Those that have the character, in the order that the user's language and settings prefer.
    std::vector<FontFile> with(char32_t character) const;

private:
    struct Catalogue;
    std::unique_ptr<Catalogue> catalogue_;
};

}  // namespace blockscope
