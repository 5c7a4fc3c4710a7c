#include "app/session/models/scene_load.h"

#include "app/session/cost/costing.h"

namespace blockscope {

bool needs_loading(const Library& library, const Scene& scene) {
    return library.must_read(scene.text("model"));
}

SceneLoad::SceneLoad(Scene scene) : scene_(std::move(scene)), load_(scene_.text("model")), title_(load_.title()) {}

void SceneLoad::cancel() {
    cancelled_ = true;
    load_.cancel();
}

bool SceneLoad::open_in(Lab& lab) {
    if (cancelled_) return false;
    try {
        NamedModel named = load_.take();
        if (named.model.weights.empty()) return lab.open(scene_for_costing(scene_));
        const RunPtr before = lab.run();
        lab.library().add(std::move(named));
        if (lab.open(scene_)) return true;
        // The library lists one checkpoint, and that must be the one on show.
        if (before->source().origin == NamedModel::Origin::Pretrained) lab.library().keep(before->request.source);
    } catch (const InputError& error) {
        lab.report(error.what());
    }
    return false;
}

}  // namespace blockscope
