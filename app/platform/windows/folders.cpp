// GCC's std::filesystem is not used here: on Windows it knows no links, network shares or long paths, and tells time
// in whole seconds.
#include "app/platform/folders.h"

#include <algorithm>

#include "app/platform/storage_parts.h"
#include "app/platform/windows/win32.h"

namespace blockscope {
namespace {

bool is_missing(const std::error_code& error) {
    return error.value() == ERROR_FILE_NOT_FOUND || error.value() == ERROR_PATH_NOT_FOUND;
}

/// Of a link itself, and not of what it leads to.
bool has_own_attribute(const Path& path, DWORD attribute) {
    const DWORD all = GetFileAttributesW(long_name(path).c_str());
    return all != INVALID_FILE_ATTRIBUTES && (all & attribute) != 0;
}

}  // namespace

bool exists(const Path& path) {
    return Descriptor(path, 0).is_open();
}

bool is_surely_missing(const Path& path) {
    return is_missing(Descriptor(path, 0).error);
}

bool is_folder(const Path& path) {
    return Descriptor(path, FILE_READ_ATTRIBUTES).has(FILE_ATTRIBUTE_DIRECTORY);
}

bool is_ordinary_file(const Path& path) {
    const Descriptor file(path, FILE_READ_ATTRIBUTES);
    return file.is_open() && !file.is_device() && !file.has(FILE_ATTRIBUTE_DIRECTORY);
}

bool is_link(const Path& path) {
    if (!has_own_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT)) return false;
    // Files in a synchronised folder are reparse points too.
    WIN32_FIND_DATAW entry{};
    FindClose(FindFirstFileW(long_name(path).c_str(), &entry));
    return IsReparseTagNameSurrogate(entry.dwReserved0) != 0;
}

bool is_same_file(const Path& a, const Path& b) {
    const Descriptor first(a, FILE_READ_ATTRIBUTES);
    const Descriptor second(b, FILE_READ_ATTRIBUTES);
    const auto identity = [](const BY_HANDLE_FILE_INFORMATION& facts) {
        return std::tuple(facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow);
    };
    return first.is_open() && second.is_open() && identity(first.facts()) == identity(second.facts());
}

FileStamp stamp_of(const Path& file) {
    const Descriptor open(file, FILE_READ_ATTRIBUTES);
    if (!open.is_open() || open.has(FILE_ATTRIBUTE_DIRECTORY)) return {};
    const FILETIME time = open.facts().ftLastWriteTime;
    return {static_cast<std::int64_t>(time.dwHighDateTime) << 32 | time.dwLowDateTime, open.size()};
}

std::vector<Path> list_folder(const Path& folder, std::error_code* error) {
    std::vector<Path> entries;
    WIN32_FIND_DATAW entry{};
    HANDLE search = FindFirstFileW(long_name(folder.empty() ? folder : folder / "*").c_str(), &entry);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry) != FALSE) {
        const std::string name = from_wide(entry.cFileName);
        if (name != "." && name != "..") entries.push_back(folder / name);
    }
    const std::error_code end = last_error();
    // An empty drive has not even "." in it.
    const bool whole = end.value() == ERROR_NO_MORE_FILES || (is_missing(end) && is_folder(folder));
    if (error != nullptr) *error = whole ? std::error_code() : end;
    FindClose(search);
    std::ranges::sort(entries);
    return entries;
}

std::optional<Index> free_space(const Path& folder) {
    ULARGE_INTEGER bytes{};
    if (GetDiskFreeSpaceExW(long_name(folder / "").c_str(), &bytes, nullptr, nullptr) == FALSE) return std::nullopt;
    return static_cast<Index>(bytes.QuadPart);
}

Path working_folder() {
    return absolute(".");
}

Path absolute(const Path& path) {
    return from_wide(whole_name(path));
}

Path resolved(const Path& path) {
    const Descriptor file(path, 0);
    const std::wstring name =
        filled_text([&](wchar_t* into, DWORD room) { return GetFinalPathNameByHandleW(file.handle, into, room, 0); });
    if (name.starts_with(LR"(\\?\UNC\)")) return "/" + from_wide(name.substr(7));
    return name.starts_with(LR"(\\?\)") ? Path(from_wide(name.substr(4))) : absolute(path);
}

void make_folder(const Path& folder) {
    if (is_folder(folder)) return;
    if (folder.has_relative_path() && folder.has_parent_path() && is_surely_missing(folder.parent_path()))
        make_folder(folder.parent_path());
    claim_folder(folder);
}

bool claim_folder(const Path& folder) {
    const std::wstring name = long_name(folder);
    const std::error_code error = outcome_of(CreateDirectoryW(name.c_str(), nullptr));
    if (error && !is_folder(folder)) refuse_folder(folder, error);
    return !error;
}

std::error_code remove_file(const Path& path) {
    const std::wstring name = long_name(path);
    const auto remove = has_own_attribute(path, FILE_ATTRIBUTE_DIRECTORY) ? RemoveDirectoryW : DeleteFileW;
    const std::error_code error = outcome_of(remove(name.c_str()));
    return is_missing(error) ? std::error_code() : error;
}

std::error_code remove_with_contents(const Path& folder) {
    for (const Path& entry : is_link(folder) ? std::vector<Path>() : list_folder(folder)) {
        if (const std::error_code error = remove_with_contents(entry)) return error;
    }
    return remove_file(folder);
}

std::error_code rename_file(const Path& from, const Path& to) {
    const std::wstring old_name = long_name(from);
    const std::wstring new_name = long_name(to);
    // A file cannot be replaced while anyone reads it, as another window or a virus scanner does for a moment.
    for (const ULONGLONG deadline = GetTickCount64() + 2000;; Sleep(5)) {
        const std::error_code error = outcome_of(
            MoveFileExW(old_name.c_str(), new_name.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
        const bool in_use = error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION;
        if (!in_use || GetTickCount64() > deadline) return error;
    }
}

std::error_code copy_file(const Path& from, const Path& to) {
    return outcome_of(CopyFileW(long_name(from).c_str(), long_name(to).c_str(), TRUE));
}

/// A hard link, since a symbolic one needs an administrator.
std::error_code make_link(const Path& link, const Path& target) {
    return outcome_of(
        CreateHardLinkW(long_name(link).c_str(), long_name(link.parent_path() / target).c_str(), nullptr));
}

}  // namespace blockscope
