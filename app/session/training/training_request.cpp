#include "app/session/training/training_request.h"

#include <fmt/core.h>

#include "app/platform/files.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/training/twins.h"
#include "engine/base/text.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

void check_shapes_training(const Setting& setting) {
    const bool shapes = setting.group >= Group::Wiring && setting.group <= Group::Work;
    if (setting.key == setting::seed.key)
        throw InputError("The seed of a training run is train_seed, and not part of train_set.");
    if (shapes && setting.key != setting::port.key && !setting.key.starts_with(setting::mistake.key)) return;
    throw InputError(
        fmt::format("{} plays no part in training. Train without it, and set it when you run the model.", setting.key));
}

}  // namespace

Changes wiring_to_train(const Scene& scene) {
    Changes wiring;
    for (const std::string_view piece : split(scene.get(setting::train_set), ",;")) {
        const std::size_t equals = piece.find('=');
        if (equals == std::string_view::npos)
            throw InputError(fmt::format("train_set takes KEY=VALUE, and \"{}\" has no \"=\".", excerpt(piece, 60)));
        const Setting& setting = setting_named(piece.substr(0, equals));
        check_shapes_training(setting);
        wiring.push_back({setting.key, std::string(trimmed(piece.substr(equals + 1)))});
    }
    return wiring;
}

std::string train_set_text(const Changes& wiring) {
    std::vector<std::string> pieces;
    for (const Change& change : wiring) {
        const Setting& setting = setting_named(change.key);
        check_shapes_training(setting);
        std::string value = change.value.empty() ? "" : setting.canonical(change.value);
        // A comma would end the setting, and a list of layers takes spaces too.
        std::ranges::replace(value, ',', ' ');
        pieces.push_back(setting.key + "=" + value);
    }
    return joined(pieces, ", ");
}

Change change_wiring_to_train(const Scene& scene, const Task& task, const Changes& wiring) {
    const Spec spec = configure(task.spec, Scene(wiring_to_train(scene)).with(wiring)).spec;
    return setting::train_set.to(train_set_text(spec_changes(task.spec, spec)));
}

TaskPtr text_task_from_file(const Path& path) {
    return text_task(read_text_file(path), path.filename().string());
}

TaskPtr task_to_train(const Scene& scene) {
    if (scene.is(setting::train_task, "text") && scene.has(setting::train_text))
        return text_task_from_file(scene.get(setting::train_text));
    return task_named(scene.get(setting::train_task));
}

TrainingSetup setup_to_train(const Scene& scene, const TaskPtr& task) {
    const Setup wired = configure(task->spec, Scene(wiring_to_train(scene)));
    check_suits(*task, wired.spec);
    TrainingSetup setup(task);
    setup.spec = wired.spec;
    setup.plan = wired.plan;
    setup.recipe.seed = scene.get(setting::train_seed);
    setup.recipe.steps = scene.get(setting::train_steps).value_or(setup.recipe.steps);
    setup.recipe.peak_rate = scene.get(setting::train_rate).value_or(setup.recipe.peak_rate);
    return setup;
}

TrainingSetup setup_to_retrain(const NamedModel& model, const Spec& spec) {
    TrainingSetup setup(model.task);
    setup.spec = spec;
    setup.recipe.steps = model.model.training.value().steps;
    setup.recipe.seed = model.model.training.value().seed;
    return setup;
}

Changes changes_to_train(const TrainingSetup& setup) {
    const Task& task = *setup.task;
    const Recipe& recipe = setup.recipe;
    return {setting::train_task.to(task.name),
            setting::train_set.to(train_set_text(spec_changes(task.spec, setup.spec))),
            recipe.steps == task.recipe.steps ? setting::train_steps.reset() : setting::train_steps.to(recipe.steps),
            recipe.peak_rate == task.recipe.peak_rate ? setting::train_rate.reset()
                                                      : setting::train_rate.to(recipe.peak_rate),
            setting::train_seed.to(recipe.seed)};
}

std::string setup_summary(const TrainingSetup& setup) {
    const Spec& spec = setup.spec;
    const Task& task = *setup.task;
    std::vector<std::string> parts{std::string(name_of(spec.block))};
    if (spec.layers > 1 || spec.loops == 1) parts.push_back(counted(spec.layers, "layer"));
    if (spec.loops > 1) parts.push_back(counted(spec.loops, "loop"));
    for (const Change& change : spec_changes(task.spec, spec)) {
        if (change.key != setting::block.key && change.key != setting::layers.key && change.key != setting::loops.key)
            parts.push_back(change.key + " " + change.value);
    }
    if (setup.recipe.steps != task.recipe.steps) parts.push_back(counted(setup.recipe.steps, "step"));
    if (setup.recipe.peak_rate != task.recipe.peak_rate)
        parts.push_back(fmt::format("rate {}", setup.recipe.peak_rate));
    parts.push_back(fmt::format("seed {}", setup.recipe.seed));
    return joined(parts, ", ");
}

}  // namespace blockscope
