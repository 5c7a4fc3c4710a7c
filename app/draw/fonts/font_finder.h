#pragma once

#include <map>

#include "app/draw/fonts/freetype.h"
#include "app/platform/system_fonts.h"

namespace blockscope {

/// Finds the system's font for a character, and reads it into memory, so that drawing from it waits for no disk.
class FontFinder {
public:
    struct Found {
        /// A whole font file, for as long as the finder lives; empty if none has the character.
        std::string_view bytes;
        int face = 0;
        /// In ems.
        float advance = 0;
    };

    Found find(char32_t character, bool bold);

private:
    std::string_view contents_of(const std::string& path);

    /// The regular and the bold ones, each once a character has needed them.
    std::map<bool, SystemFonts> installed_;
    std::map<std::string, std::string> files_;
    FreeType freetype_;
    std::map<std::pair<std::string, int>, FT_Face> faces_;
};

}  // namespace blockscope
