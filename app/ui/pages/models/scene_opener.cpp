#include "app/ui/pages/models/scene_opener.h"

#include <fmt/core.h>

#include <utility>

#include "app/session/cost/costing.h"
#include "app/session/cost/real_models.h"
#include "app/session/settings/model_settings.h"

namespace blockscope {

std::string loading_text(std::string_view title, double share_read) {
    return fmt::format("Loading {}: {}% of its weights read", title, static_cast<int>(100 * share_read));
}

void SceneOpener::open(Session& session, const Scene& scene, std::function<void()> opened) {
    cancel();
    if (needs_loading(session.library(), scene)) {
        session.dismiss_problem();
        load_ = std::make_shared<SceneLoad>(scene);
        opened_ = std::move(opened);
    } else if (session.open(catalogue_model(scene.get(setting::model)) != nullptr ? scene_for_costing(scene) : scene)) {
        opened();
    }
}

void SceneOpener::cancel() {
    if (!load_) return;
    load_->cancel();
    stopping_.push_back(std::exchange(load_, nullptr));
}

void SceneOpener::update(Ui& ui) {
    std::erase_if(stopping_, [](const auto& load) { return load->done(); });
    if (load_ || !stopping_.empty()) ui.wake_in(0.05);
    if (!load_) return;
    if (load_->done()) {
        ui.later([load = std::exchange(load_, nullptr), opened = opened_](Session& session) {
            if (load->open_in(session)) opened();
        });
        return;
    }
    ui.notices.push_back({loading_text(load_->title(), load_->share_read()),
                          {{"Cancel##Cancel loading", "The open scene stays.", [this](Ui& /*now*/) { cancel(); }}}});
}

}  // namespace blockscope
