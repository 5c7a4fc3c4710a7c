#pragma once

#include <string>

#include "app/session/models/model_load.h"
#include "app/session/session.h"

namespace blockscope {

/// Whether opening this scene means reading a model from the disk.
bool needs_loading(const Library& library, const Scene& scene);

/// Reads the model that a scene names on a thread of its own, and then opens the scene.
class SceneLoad {
public:
    explicit SceneLoad(Scene scene);

    const std::string& title() const { return title_; }
    /// Of the parameters, from 0 to 1.
    double share_read() const { return load_.share_read(); }
    void cancel();
    bool done() const { return load_.done(); }

    /// Once only; it waits for the work. A model that cannot be run opens for costing. False if the load was cancelled
    /// or has become the session's problem: the open scene then stays.
    bool open_in(Session& session);

private:
    Scene scene_;
    ModelLoad load_;
    std::string title_;
    bool cancelled_ = false;
};

}  // namespace blockscope
