#include "app/platform/folders.h"

#include <algorithm>

#include "app/platform/storage_parts.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

fs::file_type type_of(const Path& path) {
    std::error_code unknown;
    return fs::status(path.native(), unknown).type();
}

}  // namespace

bool exists(const Path& path) {
    return fs::exists(fs::file_status(type_of(path)));
}

bool is_surely_missing(const Path& path) {
    return type_of(path) == fs::file_type::not_found;
}

bool is_folder(const Path& path) {
    return type_of(path) == fs::file_type::directory;
}

bool is_ordinary_file(const Path& path) {
    return type_of(path) == fs::file_type::regular;
}

bool is_link(const Path& path) {
    std::error_code unknown;
    return fs::is_symlink(path.native(), unknown);
}

bool is_same_file(const Path& a, const Path& b) {
    std::error_code missing;
    return fs::equivalent(a.native(), b.native(), missing);
}

FileStamp stamp_of(const Path& file) {
    std::error_code missing;
    const FileStamp stamp{
        static_cast<std::int64_t>(fs::last_write_time(file.native(), missing).time_since_epoch().count()),
        static_cast<Index>(fs::file_size(file.native(), missing))};
    return missing ? FileStamp{} : stamp;
}

std::vector<Path> list_folder(const Path& folder, std::error_code* error) {
    std::vector<Path> entries;
    std::error_code failure;
    for (fs::directory_iterator entry(folder.native(), failure), end; !failure && entry != end;
         entry.increment(failure))
        entries.emplace_back(entry->path());
    if (error != nullptr) *error = failure;
    std::ranges::sort(entries);
    return entries;
}

std::optional<Index> free_space(const Path& folder) {
    std::error_code unknown;
    const auto bytes = static_cast<Index>(fs::space(folder.native(), unknown).available);
    return unknown || bytes < 0 ? std::nullopt : std::optional(bytes);
}

Path working_folder() {
    std::error_code gone;
    return fs::current_path(gone);
}

Path absolute(const Path& path) {
    std::error_code unknown;
    const Path whole = fs::absolute(path.native(), unknown);
    return unknown ? path : whole;
}

Path resolved(const Path& path) {
    std::error_code unknown;
    const Path whole = fs::weakly_canonical(absolute(path).native(), unknown);
    return unknown ? absolute(path) : whole;
}

void make_folder(const Path& folder) {
    std::error_code error;
    fs::create_directories(folder.native(), error);
    if (error) refuse_folder(folder, error);
}

bool claim_folder(const Path& folder) {
    std::error_code error;
    const bool made = fs::create_directory(folder.native(), error);
    if (error) refuse_folder(folder, error);
    return made;
}

std::error_code remove_file(const Path& path) {
    std::error_code error;
    fs::remove(path.native(), error);
    return error;
}

std::error_code remove_with_contents(const Path& folder) {
    std::error_code error;
    fs::remove_all(folder.native(), error);
    return error;
}

std::error_code rename_file(const Path& from, const Path& to) {
    std::error_code error;
    fs::rename(from.native(), to.native(), error);
    return error;
}

std::error_code copy_file(const Path& from, const Path& to) {
    std::error_code error;
    fs::copy_file(from.native(), to.native(), error);
    return error;
}

std::error_code make_link(const Path& link, const Path& target) {
    std::error_code error;
    fs::create_symlink(target.native(), link.native(), error);
    return error;
}

}  // namespace blockscope
