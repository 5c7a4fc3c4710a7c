#include "app/session/training/user_run.h"

#include <fmt/core.h>

#include "app/session/training/training_request.h"
#include "engine/base/text.h"

namespace blockscope {

std::string UserRun::outcome() const {
    using State = TrainingProgress::State;
    const std::string place = fmt::format("step {} of {}", grouped(progress.step), grouped(setup.recipe.steps));
    const std::string left = time_left_text(progress.seconds, share_done());
    switch (progress.state) {
        case State::Running:
            if (progress.step == setup.recipe.steps) return "scoring on fresh examples";
            return left.empty() ? place : place + ", " + left;
        case State::Paused: return "paused at " + place;
        case State::Cancelled: return "cancelled at " + place;
        case State::Diverged: return "diverged at " + place;
        case State::Failed: return "could not be trained";
        case State::Finished: break;
    }
    return fmt::format("{:.1f}% on the test examples", 100 * progress.model->training.value().accuracy);
}

NamedModel UserRun::named_model() const {
    const Task& task = *setup.task;
    return {model_name(),
            fmt::format("Run {}: {}, {}", number, task.name, setup_summary(setup)),
            "Trained here",
            task.description,
            task.prompts.front(),
            NamedModel::Origin::Trained,
            *progress.model,
            setup.task,
            folder,
            progress.history};
}

}  // namespace blockscope
