#pragma once

#include <memory>
#include <string>
#include <vector>

namespace blockscope {

/// A face in a font file, as FreeType numbers them.
struct FontFile {
    std::string path;
    int face = 0;
};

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
