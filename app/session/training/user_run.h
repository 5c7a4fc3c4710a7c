#pragma once

#include "app/session/models/library.h"
#include "app/session/training/training_run.h"

namespace blockscope {

struct UserRun {
    /// From 1.
    Index number = 0;
    TrainingSetup setup;
    TrainingProgress progress;
    /// Where it is kept; empty if it cannot be.
    std::string folder;

    /// In the library, once it has finished.
    std::string model_name() const { return "run-" + std::to_string(number); }
    double share_done() const { return static_cast<double>(progress.step) / static_cast<double>(setup.recipe.steps); }
    bool rests() const { return progress.state == TrainingProgress::State::Paused; }
    /// "step 1,200 of 4,000, about 9 s left", "99.4% on the test examples", "diverged at step 26"
    std::string outcome() const;
    /// Once it has finished.
    NamedModel named_model() const;
};

}  // namespace blockscope
