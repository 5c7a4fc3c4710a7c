#include "app/session/models/scene_load.h"

#include "app/session/cost/costing.h"
#include "app/session/settings/model_settings.h"

namespace blockscope {

bool needs_loading(const Library& library, const Scene& scene) {
    return library.must_read(scene.get(setting::model));
}

SceneLoad::SceneLoad(Scene scene)
    : scene_(std::move(scene)), load_(scene_.get(setting::model)), title_(load_.title()) {}

void SceneLoad::cancel() {
    cancelled_ = true;
    load_.cancel();
}

bool SceneLoad::open_in(Session& session) {
    if (cancelled_) return false;
    try {
        NamedModel named = load_.take();
        if (named.model.weights.empty()) return session.open(scene_for_costing(scene_));
        const RunPtr before = session.run();
        session.library().add(std::move(named));
        if (session.open(scene_)) return true;
        // The library lists one checkpoint, and that must be the one on show.
        if (before->source().origin == NamedModel::Origin::Pretrained) session.library().keep(before->request.source);
    } catch (const InputError& error) {
        session.report(error.what());
    }
    return false;
}

}  // namespace blockscope
