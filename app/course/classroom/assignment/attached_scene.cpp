#include "app/course/classroom/assignment/attached_scene.h"

#include "app/model_files/model_folder.h"
#include "app/platform/folders.h"
#include "app/session/models/library.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

bool is_whole_path(const std::string& name) {
    return Path(name).is_absolute();
}

Scene with_own_folders_carried(const Scene& scene) try {
    Library library;
    unpack_carried_models(library, scene);
    for (const std::string& name : models_named(scene)) {
        if (is_whole_path(name) && load_model_config(name).training) library.open(name);
    }
    return with_models_carried(library, scene);
} catch (const InputError&) {
    // The folder is gone, so only its name is left to tell.
    return scene;
}

std::string scene_without_own_paths(const std::string& text) try {
    const Scene scene = parse_scene(text, "The attached scene");
    const bool names_folder = scene.has(setting::train_text) || is_whole_path(scene.get(setting::cost_model)) ||
                              std::ranges::any_of(models_named(with_cache_paths_short(scene)), is_whole_path);
    if (!names_folder) return text;
    const auto shortened = [](const std::string& name) {
        return is_whole_path(name) ? "./" + title_of_model_path(name) : name;
    };
    Scene bare =
        with_models_renamed(with_cache_paths_short(with_own_folders_carried(scene_to_attach(scene))), shortened);
    bare.set(setting::cost_model.to(shortened(bare.get(setting::cost_model))));
    return scene_text(bare, working_folder());
} catch (const InputError&) {
    return text;
}

}  // namespace

Scene scene_to_attach(const Scene& scene) {
    Scene attached = scene;
    for (const auto& declared :
         {setting::page, setting::maximised, setting::course, setting::lesson, setting::lesson_step, setting::glossary,
          setting::assignment, setting::train_text, setting::check_file})
        attached.set(declared.reset());
    for (const Setting& setting : all_settings()) {
        if (setting.group == Group::Appearance) attached.set({setting.key, ""});
    }
    return attached;
}

Progress without_own_paths(Progress progress) {
    for (auto& entry : progress.explanations) entry.second.scene = scene_without_own_paths(entry.second.scene);
    return progress;
}

}  // namespace blockscope
