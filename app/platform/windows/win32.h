#pragma once

#include <windows.h>

#include <string>
#include <string_view>
#include <system_error>

#include "app/platform/path.h"

namespace blockscope {

std::wstring to_wide(std::string_view utf8);
std::string from_wide(std::wstring_view wide);

/// From one of the calls that say how much room they need when given none. Empty if it fails.
template <class Fill>
std::wstring filled_text(const Fill& fill) {
    std::wstring text(fill(nullptr, 0), L'\0');
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    text.resize(length < text.size() ? length : 0);
    return text;
}

/// Whole, with backslashes, as the user would see it.
std::wstring whole_name(const Path& path);
/// The same with the prefix that lifts the limit of 260 characters.
std::wstring long_name(const Path& path);

inline std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

/// No error if the call succeeded.
inline std::error_code outcome_of(BOOL succeeded) {
    return succeeded != FALSE ? std::error_code() : last_error();
}

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

class Descriptor {
public:
    /// A folder opens too.
    Descriptor(const Path& path, DWORD access, DWORD sharing = share_all, DWORD creation = OPEN_EXISTING)
        : Descriptor(long_name(path).c_str(), access, sharing, creation) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (is_open()) CloseHandle(handle);
    }

    bool is_open() const { return handle != INVALID_HANDLE_VALUE; }
    bool is_device() const { return is_open() && GetFileType(handle) != FILE_TYPE_DISK; }
    /// All zeros if it is not open.
    BY_HANDLE_FILE_INFORMATION facts() const {
        BY_HANDLE_FILE_INFORMATION found{};
        GetFileInformationByHandle(handle, &found);
        return found;
    }
    bool has(DWORD attribute) const { return (facts().dwFileAttributes & attribute) != 0; }
    std::int64_t size() const {
        LARGE_INTEGER bytes{};
        GetFileSizeEx(handle, &bytes);
        return bytes.QuadPart;
    }

    const HANDLE handle;
    /// Why it is not open.
    const std::error_code error = outcome_of(is_open());

private:
    Descriptor(const wchar_t* name, DWORD access, DWORD sharing, DWORD creation)
        : handle(CreateFileW(name, access, sharing, nullptr, creation, FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {}
};

}  // namespace blockscope
