#pragma once

#include <optional>
#include <vector>

#include "app/lab/library.h"
#include "app/lab/training/training_run.h"

namespace blockscope {

struct DeskRun {
    /// From 1.
    Index number = 0;
    TrainingSetup setup;
    TrainingProgress progress;

    /// In the library, once it has finished.
    std::string model_name() const { return "run-" + std::to_string(number); }
    double share_done() const { return static_cast<double>(progress.step) / static_cast<double>(setup.recipe.steps); }
    /// Whether it is paused with steps still to take. A pause does not hold up the scoring that follows the last.
    bool rests() const {
        return progress.state == TrainingProgress::State::Paused && progress.step < setup.recipe.steps;
    }
    /// "step 1,200 of 4,000, about 9 s left", "99.4% on the test examples", "diverged at step 26"
    std::string outcome() const;
};

/// The runs made since the window opened, of which only the last can be under way.
class TrainingDesk {
public:
    /// Does nothing while busy.
    void start(const TrainingSetup& setup);
    void pause(bool paused);
    void cancel();
    /// Forgets the runs that are over. Their models stay in the library.
    void clear();

    /// Brings the last run up to date. Gives its model, once, when it has finished.
    std::optional<NamedModel> poll();
    bool busy() const { return worker_.has_value(); }
    const std::vector<DeskRun>& runs() const { return runs_; }

private:
    std::vector<DeskRun> runs_;
    std::optional<TrainingRun> worker_;
    Index started_ = 0;
};

}  // namespace blockscope
