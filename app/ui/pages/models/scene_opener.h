#pragma once

#include "app/session/models/scene_load.h"
#include "app/ui/frame/errands.h"

namespace blockscope {

/// "Loading gpt2: 40% of its weights read"
std::string loading_text(std::string_view title, double share_read);

/// Opens scenes without holding up the window: a model on the disk is read in the background, under a notice.
class SceneOpener {
public:
    /// It takes the place of a load under way. `opened` is called if the scene opens.
    void open(Ui& ui, const Scene& scene, Sequel opened = {});
    /// Call it every frame.
    void update(Ui& ui);

private:
    void show(Ui& ui, LoadedScene loaded);

    std::string title_;
    Future<LoadedScene> loading_;
    Sequel opened_;
    /// Whether the session took the scene after the last frame.
    bool has_opened_ = false;
};

}  // namespace blockscope
