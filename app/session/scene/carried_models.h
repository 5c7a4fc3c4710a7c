#pragma once

#include <functional>

#include "app/platform/path.h"
#include "app/session/models/library.h"
#include "app/session/scene/scene.h"

// A scene that leaves the window takes the models that were trained here with it, in its setting `model_data`.
namespace blockscope {

constexpr Index max_carried_parameters = 300'000;

/// A carried model is named by a hash of its bytes, so the name means the same model on every computer.
bool is_carried_name(std::string_view name);

/// The scene's model, and that of its B side if it has its own.
std::vector<std::string> models_named(const Scene& scene);
Scene with_models_renamed(const Scene& scene, const std::function<std::string(const std::string&)>& rename);

/// The scene as it is to be written to a file in `folder`, or to none. A model that lies inside that folder, a real
/// checkpoint and a large model that has a folder of the user's keep their paths. Throws an InputError if a run is too
/// large to carry.
Scene with_models_carried(const Library& library, const Scene& scene, const Path& folder = {});

/// The scene as this computer keeps it for the next start: a run is named by the folder where it is kept.
Scene with_runs_located(const Library& library, const Scene& scene);

/// Adds the models that the scene names and carries to the library. Throws an InputError if one is missing or damaged.
void unpack_carried_models(Library& library, const Scene& scene);

}  // namespace blockscope
