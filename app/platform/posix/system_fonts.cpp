#include "app/platform/system_fonts.h"

#include <fontconfig/fontconfig.h>

#include <span>

namespace blockscope {

struct SystemFonts::Catalogue {
    std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> config{FcInitLoadConfigAndFonts(), FcConfigDestroy};
    std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> sorted{nullptr, FcFontSetDestroy};
};

SystemFonts::SystemFonts(bool bold) : catalogue_(std::make_unique<Catalogue>()) {
    FcConfig* config = catalogue_->config.get();
    if (config == nullptr) return;
    FcPattern* wanted = FcNameParse(reinterpret_cast<const FcChar8*>(bold ? "sans-serif:bold" : "sans-serif"));
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result{};
    catalogue_->sorted.reset(FcFontSort(config, wanted, FcFalse, nullptr, &result));
    FcPatternDestroy(wanted);
}

SystemFonts::~SystemFonts() = default;

std::vector<FontFile> SystemFonts::with(char32_t character) const {
    std::vector<FontFile> files;
    const FcFontSet* sorted = catalogue_->sorted.get();
    if (sorted == nullptr) return files;
    for (const FcPattern* font : std::span(sorted->fonts, sorted->nfont)) {
        FcCharSet* characters = nullptr;
        FcChar8* path = nullptr;
        int face = 0;
        if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
            FcCharSetHasChar(characters, character) == FcTrue &&
            FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch &&
            FcPatternGetInteger(font, FC_INDEX, 0, &face) == FcResultMatch) {
            files.push_back({reinterpret_cast<const char*>(path), face});
        }
    }
    return files;
}

}  // namespace blockscope
