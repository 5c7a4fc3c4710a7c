#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/platform/path.h"
#include "engine/base/steps.h"

namespace blockscope {

struct FileRequest {
    enum class Mode { OpenFile, OpenFolder, SaveFile, SaveFolder };

    Mode mode = Mode::OpenFile;
    std::string title;
    /// The name to start with.
    std::string suggestion;
    /// Such as ".toml": only these files are listed, and a saved name with no ending gets the first. Empty for all.
    std::vector<std::string> extensions;

    bool saves() const { return mode == Mode::SaveFile || mode == Mode::SaveFolder; }
    bool wants_folder() const { return mode == Mode::OpenFolder || mode == Mode::SaveFolder; }
};

/// Asks for a path, and asks before one that exists is replaced. Gives nothing if the user cancels.
using SystemDialog = Steps<std::optional<Path>> (*)(FileRequest request);

/// Null on a platform without a dialog of its own, where the window draws one.
SystemDialog system_dialog();

}  // namespace blockscope
