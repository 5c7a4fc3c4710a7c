#include "app/platform/storage.h"

#include <fmt/core.h>

#include "app/platform/folders.h"
#include "app/platform/storage_parts.h"
#include "engine/base/random.h"

namespace blockscope {

void refuse_file(const Path& path, std::string_view fault) {
    throw InputError(fmt::format("{} {}.", path.string(), fault));
}

void refuse_read(const Path& path, const std::error_code& error) {
    refuse_file(
        path, error == std::errc::no_such_file_or_directory ? "does not exist" : "cannot be read: " + error.message());
}

void refuse_write(const Path& path, const std::error_code& error) {
    const bool no_folder = error == std::errc::no_such_file_or_directory;
    refuse_file(path, "cannot be written: " + (no_folder ? "its folder does not exist" : error.message()));
}

void refuse_folder(const Path& folder, const std::error_code& error) {
    throw InputError(fmt::format("The folder {} cannot be made: {}.", folder.string(), error.message()));
}

Path staging_name(const Path& target, int attempt) {
    const std::uint64_t hash = Random(0, target.filename().string()).bits();
    return target.parent_path() / fmt::format(".blockscope-{:016x}-{}.tmp", hash, attempt);
}

StagedFile::~StagedFile() {
    if (!temporary_.empty()) remove_file(temporary_);
}

void StagedFile::commit() {
    commit_as(target_);
}

void StagedFile::commit_as(const Path& path) {
    if (temporary_.empty()) return;
    replace_file(temporary_, path);
    temporary_ = {};
    lock_.reset();
}

void remove_staged_files(const Path& folder) {
    for (const Path& file : list_folder(folder)) {
        const std::string name = file.filename().string();
        if (name.starts_with(".blockscope-") && name.ends_with(".tmp")) remove_file(file);
    }
}

}  // namespace blockscope
