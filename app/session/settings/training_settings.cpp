#include "app/session/settings/settings.h"
#include "engine/train/task.h"

namespace blockscope {

std::vector<Setting> training_settings() {
    constexpr auto integer = Setting::Kind::Integer;
    return {
        choice_setting(Group::View, "train_task", "Task", "What the Train page teaches a new model.", task_names(),
                       "cups"),
        text_setting(Group::View, "train_text", "Training text",
                     "The file that the text task learns from; a built-in story by default."),
        text_setting(Group::View, "train_set", "Wiring to train",
                     "Settings laid over the task's own model, with commas between: block=parallel, loops=2."),
        number_setting(Group::View, "train_steps", "Steps",
                       "How many batches of examples to learn from. Each task has its own default.", integer, 1,
                       10'000'000, ""),
        number_setting(Group::View, "train_rate", "Learning rate",
                       "The size of a step at the peak of the schedule. Each task has its own default.",
                       Setting::Kind::Real, 1e-8, 1000, ""),
        number_setting(Group::View, "train_seed", "Training seed",
                       "Decides the starting weights and the examples. The same seed gives the same model.", integer, 0,
                       unbounded, "1"),
        choice_setting(Group::View, "experiment", "Experiment", "The experiment on show.",
                       {"depth", "width", "loops", "other-loops", "cache"}, "depth"),
    };
}

}  // namespace blockscope
