#include "engine/files/folders.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/error.h"

namespace blockscope {

namespace fs = std::filesystem;

std::vector<fs::path> list_folder(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        entries.push_back(entry->path());
    std::ranges::sort(entries);
    return entries;
}

FileStamp stamp_of(const fs::path& file) {
    std::error_code missing;
    const FileStamp stamp{fs::last_write_time(file, missing), fs::file_size(file, missing)};
    return missing ? FileStamp{} : stamp;
}

void refuse_to_replace_input(const fs::path& output, std::span<const fs::path> inputs) {
    std::error_code missing;
    if (!fs::is_regular_file(output, missing)) return;
    for (const fs::path& input : inputs) {
        if (!fs::equivalent(output, input, missing)) continue;
        throw InputError(
            fmt::format("Writing {} would replace {}, which is one of the files being read. Choose another name.",
                        output.string(), input.string()));
    }
}

}  // namespace blockscope
