#include "app/session/scene/carried_models.h"

#include <fmt/core.h>

#include <utility>

#include "app/model_files/model_folder.h"
#include "app/platform/folders.h"
#include "app/session/compare/side_b.h"
#include "app/session/runs/run_weights.h"
#include "app/session/scene/base64.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/formats/own_config.h"
#include "engine/formats/safetensors.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

constexpr std::string_view carried_prefix = "carried-";
constexpr std::size_t carried_hash_digits = 16;

std::string carried_name_of(std::string_view packed) {
    return fmt::format("{}{:016x}", carried_prefix, Random(0, packed).bits());
}

/// The two files of a model folder, with a full stop between.
std::string packed_model(const Model& model) {
    return to_base64(write_own_config(model)) + "." + to_base64(to_safetensors(model.weights));
}

/// `stays` gives the name of a trained model that is not to be carried, or nothing.
template <class Stays>
Scene carrying(const Library& library, const Scene& scene, const Stays& stays) {
    std::vector<std::string> packed;
    Scene result = with_models_renamed(scene, [&](const std::string& name) {
        const ModelPtr model = Library::is_built_in(name) ? nullptr : library.find(name);
        if (!model || !model->model.training) return name;
        if (const std::optional<std::string> kept = stays(name, *model)) return *kept;
        if (const Index size = count_parameters(model->model.spec); size > max_carried_parameters) {
            throw InputError(
                fmt::format("This run has {}, and a scene can carry up to {}. Save it on the Train page, open that "
                            "folder, and send the folder too.",
                            counted(size, "parameter"), grouped(max_carried_parameters)));
        }
        const std::string data = packed_model(model->model);
        if (std::ranges::count(packed, data) == 0) packed.push_back(data);
        return carried_name_of(data);
    });
    result.set(setting::model_data.to(joined(packed, " ")));
    return result;
}

/// A snapshot is in memory only, so it travels as a trained model of its own.
Scene with_snapshot_as_model(Library& library, const Scene& scene) {
    const ModelPtr source = library.find(scene.get(setting::model));
    const Index number = scene.get(setting::snapshot);
    if (!source || number == 0 || number > std::ssize(snapshots_of(*source))) return scene;
    const Snapshot& snapshot = snapshots_of(*source)[number - 1];
    NamedModel own{.name = source->name + "-snapshot", .origin = source->origin, .model = source->model};
    const Evaluation score = evaluate(*source->task, own.model.spec, {}, snapshot.weights).finish();
    TrainingRecord& record = own.model.training.value();
    record = {record.task, snapshot.step, record.seed, score.accuracy, score.loss};
    own.model.weights = snapshot.weights;
    library.add(own);
    return scene.with({setting::model.to(own.name), setting::snapshot.reset()});
}

}  // namespace

bool is_carried_name(std::string_view name) {
    return name.starts_with(carried_prefix) && name.size() == carried_prefix.size() + carried_hash_digits &&
           name.find_first_not_of("0123456789abcdef", carried_prefix.size()) == std::string_view::npos;
}

std::vector<std::string> models_named(const Scene& scene) {
    std::vector<std::string> names;
    with_models_renamed(scene, [&](const std::string& name) { return names.emplace_back(name); });
    return names;
}

Scene with_models_renamed(const Scene& scene, const std::function<std::string(const std::string&)>& rename) {
    Scene renamed = scene;
    if (const std::string name = rename(scene.get(setting::model)); name != scene.get(setting::model))
        renamed.set(setting::model.to(name));
    Changes b = parse_b_changes(scene.get(setting::compare));
    for (Change& change : b) {
        if (change.key != setting::model.key || change.value.empty()) continue;
        if (const std::string old = std::exchange(change.value, rename(change.value)); old != change.value)
            renamed.set(setting::compare.to(b_changes_text(b)));
    }
    return renamed;
}

Scene with_models_carried(const Library& library, const Scene& scene, const Path& folder) {
    Library with_snapshot = library;
    return carrying(with_snapshot, with_snapshot_as_model(with_snapshot, scene),
                    [&](const std::string& name, const NamedModel& model) {
                        const bool stays =
                            model.folder.empty() &&
                            (path_inside(folder, name) || count_parameters(model.model.spec) > max_carried_parameters);
                        return stays && exists(name) ? std::optional(name) : std::nullopt;
                    });
}

Scene with_runs_located(const Library& library, const Scene& scene) {
    return carrying(library, scene.with({setting::snapshot.reset()}),
                    [](const std::string& name, const NamedModel& model) {
                        const std::string& path = model.folder.empty() ? name : model.folder;
                        return exists(path) ? std::optional(path) : std::nullopt;
                    });
}

void unpack_carried_models(Library& library, const Scene& scene) {
    for (const std::string& name : models_named(scene)) {
        if (!is_carried_name(name) || library.find(name)) continue;
        const std::vector<std::string_view> all = split(scene.get(setting::model_data), " ");
        const auto packed = std::ranges::find(all, name, carried_name_of);
        const std::vector<std::string_view> files =
            packed == all.end() ? std::vector<std::string_view>{} : split(*packed, ".");
        if (files.size() != 2) {
            throw InputError(
                fmt::format("The model {} should be in this scene's model_data, which is {}. Get a whole "
                            "copy of the scene.",
                            name, all.empty() ? "missing" : "cut short or changed"));
        }
        NamedModel named =
            describe_model(name, load_model_from_memory(name, from_base64(files[0]), from_base64(files[1])));
        named.shelf = "From scenes";
        named.title = fmt::format("{}: {}", named.task ? named.task->title : "A run", wiring_summary(named.model.spec));
        library.add(std::move(named));
    }
}

}  // namespace blockscope
