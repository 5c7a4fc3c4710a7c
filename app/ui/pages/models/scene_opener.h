#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "app/session/models/scene_load.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

/// "Loading gpt2: 40% of its weights read"
std::string loading_text(std::string_view title, double share_read);

/// Opens scenes without holding up the window: a model on the disk is read in the background, under a notice.
class SceneOpener {
public:
    /// Between frames only. It takes the place of a load under way. `opened` is called if the scene opens.
    void open(Session& session, const Scene& scene, std::function<void()> opened);
    /// Call it every frame.
    void update(Ui& ui);

private:
    void cancel();

    std::shared_ptr<SceneLoad> load_;
    std::function<void()> opened_;
    /// Cancelled, and not yet ended; dropping one at once would wait for it.
    std::vector<std::shared_ptr<SceneLoad>> stopping_;
};

}  // namespace blockscope
