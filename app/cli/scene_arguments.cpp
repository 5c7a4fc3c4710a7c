#include "app/cli/command.h"
#include "app/course/classroom/assignment/assignment.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/training_settings.h"
#include "engine/base/text.h"
#include "engine/files/folders.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

/// Whatever a model may be read from. A figure or a tensor that was exported beside it is none of these.
void add_model_files(std::vector<fs::path>& files, const std::string& name) {
    std::error_code missing;
    if (Library::is_built_in(name) || !fs::exists(name, missing)) return;
    files.emplace_back(name);
    const fs::path folder = fs::is_directory(name, missing) ? fs::path(name) : fs::absolute(name).parent_path();
    for (const fs::path& file : list_folder(folder)) {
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
    if (std::error_code missing; !fs::exists(output, missing)) return;
    const Scene named = scene();
    std::vector<fs::path> files = course_files(named.get(setting::course));
    if (named.has(setting::assignment)) {
        for (const fs::path& lesson : course_files(read_assignment(named.get(setting::assignment)).course))
            files.push_back(lesson);
    }
    files.insert(files.end(), {file, named.get(setting::assignment), named.get(setting::train_text)});
    for (const std::string& model : models_named(named)) add_model_files(files, model);
    add_model_files(files, named.get(setting::cost_model));
    refuse_to_replace_input(output, files);
}

}  // namespace blockscope
