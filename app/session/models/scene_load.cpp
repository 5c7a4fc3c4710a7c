#include "app/session/models/scene_load.h"

#include "app/session/cost/costing.h"
#include "app/session/cost/real_models.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/model_settings.h"

namespace blockscope {

Steps<LoadedScene> load_scene(Library library, Scene scene) {
    LoadedScene loaded{std::move(scene)};
    const std::string name = loaded.scene.get(setting::model);
    if (catalogue_model(name) == nullptr) loaded.model = co_await library.read(name);
    if (!loaded.model || loaded.model->model.weights.empty()) loaded = {scene_for_costing(loaded.scene)};
    co_return loaded;
}

bool open_loaded(Session& session, const LoadedScene& loaded) {
    const RunPtr before = session.run();
    if (loaded.model) session.library().keep(loaded.model);
    if (loaded.scene.has(setting::cost_model)) {
        // The config may have been edited since it was last costed.
        before->results = {};
        for (const ModelPtr& model : session.library().models()) *model->results = {};
    }
    if (session.open(loaded.scene)) return true;
    // The library lists one checkpoint, and that must be the one on show.
    if (before->source().origin == NamedModel::Origin::Pretrained) session.library().keep(before->request.source);
    return false;
}

}  // namespace blockscope
