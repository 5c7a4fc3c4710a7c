#pragma once

#include "app/session/settings/declared.h"
#include "engine/train/task.h"

namespace blockscope {

namespace setting {

inline constexpr Declared<std::string_view> train_task =
    one_of(Group::View, "train_task", "Task", "What the Train page teaches a new model.", "cups", task_names);
inline constexpr Declared<std::string_view> train_text{
    Group::View, "train_text", "Training text",
    "The file that the text task learns from; a built-in story by default."};
inline constexpr Declared<std::string_view> train_set{
    Group::View, "train_set", "Wiring to train",
    "Settings laid over the task's own model, with commas between: block=parallel, loops=2."};
inline constexpr Declared<std::optional<Index>> train_steps{
    Group::View, "train_steps",
    "Steps",     "How many batches of examples to learn from. Each task has its own default.",
    {},          1,
    10'000'000};
inline constexpr Declared<std::optional<double>> train_rate{
    Group::View,
    "train_rate",
    "Learning rate",
    "The size of a step at the peak of the schedule. Each task has its own default.",
    {},
    1e-8,
    1000};
inline constexpr Declared<Index> train_seed{
    Group::View,
    "train_seed",
    "Training seed",
    "Decides the starting weights and the examples. The same seed gives the same model.",
    1,
    0,
    unbounded};
inline constexpr Declared<std::string_view> experiment =
    one_of(Group::View, "experiment", "Experiment", "The experiment on show.", "depth", [] {
        return Choices{"depth", "width", "loops", "other-loops", "cache"};
    });

}  // namespace setting
}  // namespace blockscope
