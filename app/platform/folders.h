#pragma once

#include <optional>
#include <span>
#include <system_error>
#include <vector>

#include "app/platform/path.h"
#include "engine/base/index.h"

namespace blockscope {

// What cannot be looked at counts as missing.

bool exists(const Path& path);
/// The same, but a link whose file is gone counts, so that opening it can say so.
bool is_present(const Path& path);
/// Whether the system says that there is no such file, as against not being able to tell.
bool is_surely_missing(const Path& path);
bool is_folder(const Path& path);
bool is_ordinary_file(const Path& path);
bool is_link(const Path& path);
/// Under any names, and through any links.
bool is_same_file(const Path& a, const Path& b);

/// Changes when its file is replaced or removed.
struct FileStamp {
    std::int64_t time = INT64_MIN;
    Index size = 0;

    bool operator==(const FileStamp&) const = default;
};
FileStamp stamp_of(const Path& file);

/// In order. Empty if the folder is missing or cannot be read; `error` is then told why.
std::vector<Path> list_folder(const Path& folder, std::error_code* error = nullptr);

/// The bytes that can still be written to the folder's disk, if that is known.
std::optional<Index> free_space(const Path& folder);

Path working_folder();
Path absolute(const Path& path);
/// In full, with the links in it followed.
Path resolved(const Path& path);
/// The way from `folder` to `path`, if that lies inside it. Links are not followed.
std::optional<Path> path_inside(const Path& folder, const Path& path);

/// Makes the folder and its parents, unless they exist. Throws an InputError if it cannot.
void make_folder(const Path& folder);
/// The same for one folder. False if it was there already, so that of two programs only one gets it.
bool claim_folder(const Path& folder);

/// A file, a link or an empty folder. One that is missing is no error.
std::error_code remove_file(const Path& path);
std::error_code remove_with_contents(const Path& folder);
std::error_code rename_file(const Path& from, const Path& to);
std::error_code copy_file(const Path& from, const Path& to);
/// To a file. `target` is taken from the link's folder.
std::error_code make_link(const Path& link, const Path& target);

/// Throws an InputError if `output` is one of the `inputs`, under any name or through any link.
void refuse_to_replace_input(const Path& output, std::span<const Path> inputs);

}  // namespace blockscope
