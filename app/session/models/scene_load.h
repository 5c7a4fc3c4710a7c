#pragma once

#include "app/session/session.h"

namespace blockscope {

/// A scene whose model has been read. If that cannot be run there is no model, and the scene shows its cost.
struct LoadedScene {
    Scene scene;
    ModelPtr model;
};

/// Throws an InputError if the model can be neither run nor costed.
Steps<LoadedScene> load_scene(Library library, Scene scene);

/// False if the session refuses it: the open scene then stays.
bool open_loaded(Session& session, const LoadedScene& loaded);

}  // namespace blockscope
