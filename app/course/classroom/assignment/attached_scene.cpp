#include "app/course/classroom/assignment/attached_scene.h"

#include "app/session/models/model_load.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/settings.h"
#include "engine/formats/model_folder.h"

namespace blockscope {
namespace {

bool is_whole_path(const std::string& name) {
    return std::filesystem::path(name).is_absolute();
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
    const bool names_folder = scene.has("train_text") || is_whole_path(scene.text("cost_model")) ||
                              std::ranges::any_of(models_named(with_cache_paths_short(scene)), is_whole_path);
    if (!names_folder) return text;
    const auto shortened = [](const std::string& name) {
        return is_whole_path(name) ? "./" + title_of_model_path(name) : name;
    };
    Scene bare =
        with_models_renamed(with_cache_paths_short(with_own_folders_carried(scene_to_attach(scene))), shortened);
    bare.set("cost_model", shortened(bare.text("cost_model")));
    return scene_text(bare, std::filesystem::current_path());
} catch (const InputError&) {
    return text;
}

}  // namespace

Scene scene_to_attach(const Scene& scene) {
    Scene attached = scene;
    for (const char* key :
         {"page", "maximised", "course", "lesson", "lesson_step", "glossary", "assignment", "train_text"})
        attached.set(key, "");
    for (const Setting& setting : all_settings()) {
        if (setting.group == Group::Appearance) attached.set(setting.key, "");
    }
    return attached;
}

Progress without_own_paths(Progress progress) {
    for (auto& entry : progress.explanations) entry.second.scene = scene_without_own_paths(entry.second.scene);
    return progress;
}

}  // namespace blockscope
