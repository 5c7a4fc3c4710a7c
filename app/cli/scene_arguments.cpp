#include "app/cli/command.h"
#include "app/course/classroom/assignment/assignment.h"
#include "app/platform/folders.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/training_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Whatever a model may be read from. A figure or a tensor that was exported beside it is none of these.
void add_model_files(std::vector<Path>& files, const std::string& name) {
    if (Library::is_built_in(name) || !exists(name)) return;
    files.emplace_back(name);
    const Path folder = is_folder(name) ? Path(name) : absolute(name).parent_path();
    for (const Path& file : list_folder(folder)) {
        const std::string leaf = lower_case(file.filename().string());
        const auto names_it = [&](std::string_view part) { return leaf.find(part) != std::string::npos; };
        if (std::ranges::any_of(std::array{"config.json", ".safetensors", "token", "vocab.", "merges."}, names_it) &&
            !leaf.ends_with(".csv") && !leaf.ends_with(".npy") && !leaf.ends_with(".svg") && !leaf.ends_with(".png"))
            files.push_back(file);
    }
}

}  // namespace

Scene SceneArguments::scene() const {
    return (file.empty() ? Scene{} : scene_for_path(file)).with(changes);
}

void SceneArguments::refuse_to_replace(const std::string& output) const {
    if (!exists(output)) return;
    const Scene named = scene();
    std::vector<Path> files = course_files(named.get(setting::course));
    if (named.has(setting::assignment)) {
        for (const Path& lesson : course_files(read_assignment(named.get(setting::assignment)).course))
            files.push_back(lesson);
    }
    files.insert(files.end(), {file, named.get(setting::assignment), named.get(setting::train_text),
                               named.get(setting::check_file)});
    for (const std::string& model : models_named(named)) add_model_files(files, model);
    add_model_files(files, named.get(setting::cost_model));
    refuse_to_replace_input(output, files);
}

}  // namespace blockscope
