#include "app/platform/windows/win32.h"

namespace blockscope {

std::wstring to_wide(std::string_view utf8) {
    std::wstring wide(utf8.size(), L'\0');
    const auto size = static_cast<int>(utf8.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size));
    return wide;
}

std::string from_wide(std::wstring_view wide) {
    std::string utf8(3 * wide.size(), '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), utf8.data(),
                                    static_cast<int>(utf8.size()), nullptr, nullptr));
    return utf8;
}

std::wstring whole_name(const Path& path) {
    return filled_text(
        [&](wchar_t* into, DWORD room) { return GetFullPathNameW(path.native().c_str(), room, into, nullptr); });
}

std::wstring long_name(const Path& path) {
    const std::wstring whole = whole_name(path);
    if (whole.empty() || whole.starts_with(LR"(\\.\)") || whole.starts_with(LR"(\\?\)")) return whole;
    return whole.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + whole.substr(1) : LR"(\\?\)" + whole;
}

}  // namespace blockscope
