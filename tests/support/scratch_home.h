#pragma once

#include <cstdlib>

#include "support/scratch_folder.h"

namespace blockscope {

/// Makes an empty folder this process's home and working folder, so that the user's own files are not touched.
struct ScratchHome : ScratchFolder {
    ScratchHome() {
        for (const char* variable : {"HOME", "XDG_DATA_HOME", "HF_HOME"}) setenv(variable, path.c_str(), 1);
        for (const char* variable : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}) unsetenv(variable);
        setenv("HF_HUB_OFFLINE", "1", 1);
        std::filesystem::current_path(path);
    }
};

}  // namespace blockscope
