#pragma once

#include <string>

#include "app/platform/path.h"
#include "app/session/models/library.h"
#include "app/session/scene/scene.h"
#include "engine/train/trainer.h"

namespace blockscope {

// The window and the command line both ask for a run through a scene's train_ settings.

/// `train_set` as changes, and back. Throws an InputError for a setting that plays no part in training.
Changes wiring_to_train(const Scene& scene);
std::string train_set_text(const Changes& wiring);
/// The change to `train_set` that lays these over it, leaving out what the task has anyway.
Change change_wiring_to_train(const Scene& scene, const Task& task, const Changes& wiring);

/// Throws an InputError if the file cannot be read, or is no text to learn from.
TaskPtr text_task_from_file(const Path& path);

/// Reads the training text, if there is one. Throws an InputError if it cannot be used.
TaskPtr task_to_train(const Scene& scene);
/// Throws an InputError if no such model can be built for the task.
TrainingSetup setup_to_train(const Scene& scene, const TaskPtr& task);

/// The run that would make a twin of a trained model with this spec: its task, steps and seed, from scratch.
TrainingSetup setup_to_retrain(const NamedModel& model, const Spec& spec);
/// The train_ settings that describe a setup, apart from its text.
Changes changes_to_train(const TrainingSetup& setup);

/// "serial, 4 loops, seed 1", with whatever else differs from the task's own model and recipe.
std::string setup_summary(const TrainingSetup& setup);

}  // namespace blockscope
