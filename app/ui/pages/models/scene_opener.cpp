#include "app/ui/pages/models/scene_opener.h"

#include <fmt/core.h>

#include <utility>

#include "app/session/settings/model_settings.h"

namespace blockscope {

std::string loading_text(std::string_view title, double share_read) {
    return fmt::format("Loading {}: {}% of its weights read", title, static_cast<int>(100 * share_read));
}

void SceneOpener::open(Ui& ui, const Scene& scene, Sequel opened) {
    opened_ = std::move(opened);
    loading_ = {};
    const Library& library = ui.session.library();
    if (!library.must_read(scene.get(setting::model))) return show(ui, {scene});
    ui.later([](Session& session) { session.dismiss_problem(); });
    title_ = title_of_model_path(scene.get(setting::model));
    loading_ = ui.session.scheduler().start([library, scene] { return load_scene(library, scene); });
}

void SceneOpener::show(Ui& ui, LoadedScene loaded) {
    ui.later([this, loaded = std::move(loaded)](Session& session) { has_opened_ = open_loaded(session, loaded); });
}

void SceneOpener::update(Ui& ui) {
    if (std::exchange(has_opened_, false) && opened_) opened_(ui);
    try {
        if (loading_.ready()) show(ui, loading_.take());
    } catch (const InputError& error) {
        report_later(ui, error.what());
    }
    if (!loading_) return;
    ui.wake_in(seconds_between_polls);
    ui.notices.push_back(
        {loading_text(title_, loading_.progress()),
         {{"Cancel##Cancel loading", "The open scene stays.", [this](Ui& /*now*/) { loading_ = {}; }}}});
}

}  // namespace blockscope
