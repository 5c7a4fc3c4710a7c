#include "app/platform/system_fonts.h"

#include <dwrite.h>
#include <wrl/client.h>

#include <array>

#include "app/platform/windows/win32.h"

namespace blockscope {
namespace {

using Microsoft::WRL::ComPtr;

/// Chinese, Japanese and Korean draw many of the same characters differently.
const wchar_t* family_for_user_language() {
    const LANGID language = GetUserDefaultUILanguage();
    if (PRIMARYLANGID(language) == LANG_KOREAN) return L"Malgun Gothic";
    if (PRIMARYLANGID(language) != LANG_CHINESE) return L"Yu Gothic UI";
    const bool simplified =
        SUBLANGID(language) == SUBLANG_CHINESE_SIMPLIFIED || SUBLANGID(language) == SUBLANG_CHINESE_SINGAPORE;
    return simplified ? L"Microsoft YaHei UI" : L"Microsoft JhengHei UI";
}

/// With an empty path for a font that is in no local file.
FontFile file_of(IDWriteFont& font) {
    ComPtr<IDWriteFontFace> face;
    ComPtr<IDWriteFontFile> file;
    ComPtr<IDWriteFontFileLoader> loader;
    ComPtr<IDWriteLocalFontFileLoader> local;
    UINT32 files = 1;
    const void* key = nullptr;
    UINT32 key_size = 0;
    std::array<wchar_t, 1024> path{};
    if (FAILED(font.CreateFontFace(face.GetAddressOf())) || FAILED(face->GetFiles(&files, file.GetAddressOf())) ||
        FAILED(file->GetReferenceKey(&key, &key_size)) || FAILED(file->GetLoader(loader.GetAddressOf())) ||
        FAILED(loader.As(&local)) || FAILED(local->GetFilePathFromKey(key, key_size, path.data(), path.size())))
        return {};
    return {from_wide(path.data()), static_cast<int>(face->GetIndex())};
}

}  // namespace

struct SystemFonts::Catalogue {
    /// One of each family, the preferred ones first.
    std::vector<ComPtr<IDWriteFont>> sorted;
};

SystemFonts::SystemFonts(bool bold) : catalogue_(std::make_unique<Catalogue>()) {
    ComPtr<IDWriteFactory> factory;
    ComPtr<IDWriteFontCollection> families;
    if (FAILED(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, __uuidof(IDWriteFactory),
                                   reinterpret_cast<IUnknown**>(factory.GetAddressOf()))) ||
        FAILED(factory->GetSystemFontCollection(families.GetAddressOf(), FALSE)))
        return;
    const auto add = [&](UINT32 index) {
        ComPtr<IDWriteFontFamily> family;
        ComPtr<IDWriteFont> font;
        if (SUCCEEDED(families->GetFontFamily(index, family.GetAddressOf())) &&
            SUCCEEDED(family->GetFirstMatchingFont(bold ? DWRITE_FONT_WEIGHT_BOLD : DWRITE_FONT_WEIGHT_REGULAR,
                                                   DWRITE_FONT_STRETCH_NORMAL, DWRITE_FONT_STYLE_NORMAL,
                                                   font.GetAddressOf())))
            catalogue_->sorted.push_back(font);
    };
    for (const wchar_t* name : {L"Segoe UI", L"Segoe UI Emoji", family_for_user_language(), L"Microsoft YaHei UI",
                                L"Malgun Gothic", L"Leelawadee UI", L"Nirmala UI"}) {
        UINT32 index = 0;
        BOOL found = FALSE;
        if (SUCCEEDED(families->FindFamilyName(name, &index, &found)) && found != FALSE) add(index);
    }
    for (UINT32 index = 0; index < families->GetFontFamilyCount(); ++index) add(index);
}

SystemFonts::~SystemFonts() = default;

std::vector<FontFile> SystemFonts::with(char32_t character) const {
    // Finding a font's file opens it, and a few are enough to choose from.
    constexpr std::size_t enough = 4;
    std::vector<FontFile> files;
    for (const ComPtr<IDWriteFont>& font : catalogue_->sorted) {
        BOOL has = FALSE;
        if (FAILED(font->HasCharacter(character, &has)) || has == FALSE) continue;
        if (FontFile file = file_of(*font.Get()); !file.path.empty()) files.push_back(std::move(file));
        if (files.size() == enough) break;
    }
    return files;
}

}  // namespace blockscope
