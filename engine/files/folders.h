#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace blockscope {

/// In order. Empty if the folder is missing or cannot be read.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

/// Changes when its file is replaced or removed.
struct FileStamp {
    std::filesystem::file_time_type time = std::filesystem::file_time_type::min();
    std::uintmax_t size = 0;

    bool operator==(const FileStamp&) const = default;
};
FileStamp stamp_of(const std::filesystem::path& file);

/// Throws an InputError if `output` is one of the `inputs`, under any name or through any link.
void refuse_to_replace_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace blockscope
