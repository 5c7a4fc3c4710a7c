#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/platform/folders.h"
#include "app/platform/storage.h"
#include "app/session/scene/scene.h"

namespace blockscope {

/// What the window keeps from one start to the next: the last scene, with its appearance, and the files last opened.
/// Each call reads or writes the disk, so two windows share it. Failures throw an InputError.
class UserState {
public:
    /// With an empty folder nothing is kept.
    explicit UserState(Path folder) : folder_(std::move(folder)) {}

    /// Gives `take` the path of a kept file, if there is one. If `take` throws an InputError the file is renamed, so
    /// that the next save does not destroy it, and the error goes on.
    void read(std::string_view name, const std::function<void(const Path&)>& take) const;
    void keep(std::string_view name, std::string_view text) const;
    FileStamp stamp(std::string_view name) const { return folder_.empty() ? FileStamp{} : stamp_of(folder_ / name); }
    /// For reading a file and writing it back, while other windows wait.
    std::optional<FileLock> lock() const;

    std::optional<Scene> last_scene() const;
    void keep_scene(const Scene& scene) const;

    /// Newest first.
    std::vector<std::string> recent_files() const;
    void note_recent(const Path& file) const;

private:
    Path folder_;
};

}  // namespace blockscope
