#include "app/platform/folders.h"

#include <fmt/core.h>

#include "engine/base/error.h"

namespace blockscope {

bool is_present(const Path& path) {
    return is_link(path) || exists(path);
}

std::optional<Path> path_inside(const Path& folder, const Path& path) {
    const Path way = absolute(path).lexically_normal().lexically_relative(folder.lexically_normal());
    if (folder.empty() || way.empty() || way.parts().front() == "..") return std::nullopt;
    return way;
}

void refuse_to_replace_input(const Path& output, std::span<const Path> inputs) {
    if (!is_ordinary_file(output)) return;
    for (const Path& input : inputs) {
        if (!is_same_file(output, input)) continue;
        throw InputError(
            fmt::format("Writing {} would replace {}, which is one of the files being read. Choose another name.",
                        output.string(), input.string()));
    }
}

}  // namespace blockscope
