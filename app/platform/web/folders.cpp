#include "app/platform/folders.h"

#include <algorithm>

#include "app/platform/storage_parts.h"
#include "app/platform/web/page.h"

namespace blockscope {
namespace {

/// "file", "folder", "link", or empty if there is nothing.
std::string kind_of(const Path& path, bool follows_link = true) {
    return path.empty() ? "" : page_part("disk").call<std::string>("kind", disk_name(path), follows_link);
}

}  // namespace

bool exists(const Path& path) {
    return !kind_of(path).empty();
}

bool is_surely_missing(const Path& path) {
    return !exists(path);
}

bool is_folder(const Path& path) {
    return kind_of(path) == "folder";
}

bool is_ordinary_file(const Path& path) {
    return kind_of(path) == "file";
}

bool is_link(const Path& path) {
    return kind_of(path, false) == "link";
}

bool is_same_file(const Path& a, const Path& b) {
    return exists(a) && resolved(a) == resolved(b);
}

FileStamp stamp_of(const Path& file) {
    if (!is_ordinary_file(file)) return {};
    const JsValue entry = page_part("disk").call<JsValue>("find", disk_name(file));
    return {static_cast<std::int64_t>(entry["time"].as<double>() * 1000),
            static_cast<Index>(entry["size"].as<double>())};
}

std::vector<Path> list_folder(const Path& folder, std::error_code* error) {
    if (error != nullptr) *error = disk_error(is_folder(folder) ? "" : exists(folder) ? "file" : "missing");
    std::vector<Path> entries;
    if (!is_folder(folder)) return entries;
    const JsValue names = page_part("disk").call<JsValue>("list", disk_name(folder));
    for (const std::string& name : emscripten::vecFromJSArray<std::string>(names)) entries.push_back(folder / name);
    std::ranges::sort(entries);
    return entries;
}

std::optional<Index> free_space(const Path& /*folder*/) {
    const JsValue bytes = page_part("store")["room"];
    return bytes.isNumber() ? std::optional(static_cast<Index>(bytes.as<double>())) : std::nullopt;
}

Path working_folder() {
    return page_part("files")["folder"].as<std::string>();
}

Path absolute(const Path& path) {
    return path.is_absolute() ? path : working_folder() / path;
}

Path resolved(const Path& path) {
    return page_part("disk").call<std::string>("resolve", disk_name(path));
}

void make_folder(const Path& folder) {
    if (const std::error_code error = change_disk("makeFolder", folder)) refuse_folder(folder, error);
}

bool claim_folder(const Path& folder) {
    const bool is_new = !is_folder(folder);
    make_folder(folder);
    return is_new;
}

std::error_code remove_file(const Path& path) {
    return change_disk("remove", path, false);
}

std::error_code remove_with_contents(const Path& folder) {
    return change_disk("remove", folder, true);
}

std::error_code rename_file(const Path& from, const Path& to) {
    return change_disk("rename", from, disk_name(to));
}

std::error_code copy_file(const Path& from, const Path& to) {
    return change_disk("copy", from, disk_name(to));
}

std::error_code make_link(const Path& link, const Path& target) {
    return change_disk("link", link, disk_name(link.parent_path() / target));
}

}  // namespace blockscope
