#pragma once

#include <string>
#include <vector>

#include "app/platform/path.h"
#include "app/session/pytorch/starter_files.h"

namespace blockscope {

/// The names of an export's files.
struct PytorchExport {
    std::vector<std::string> written;
    /// Starters that someone has edited, which are left as they are.
    std::vector<std::string> kept;
};

/// Every file that an export may write or remove.
std::vector<std::string> pytorch_file_names();

/// The text of scene.toml, with any model that was trained here.
std::string pytorch_scene_text(const Library& library, const Scene& scene, const Run& run, const Path& folder);

/// Writes model.py, model.safetensors, scene.toml and the starters, making the folder if need be. It replaces an
/// earlier export, but nothing that has been edited since and no one else's files. Throws an InputError, before it
/// writes any, if that is not possible or the run cannot be exported.
Steps<PytorchExport> export_pytorch(RunPtr run, std::string scene_toml, Path folder);

/// The same files as one zip file.
Steps<> export_pytorch_zip(RunPtr run, std::string scene_toml, Path file);

/// What was written and what was kept, in sentences.
std::string export_summary(const PytorchExport& done, const Path& folder);

}  // namespace blockscope
