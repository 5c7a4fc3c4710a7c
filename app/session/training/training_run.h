#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/platform/scheduler.h"
#include "app/session/training/snapshots.h"

namespace blockscope {

struct TrainingProgress {
    enum class State { Running, Paused, Finished, Cancelled, Diverged, Failed };

    State state = State::Running;
    Index step = 0;
    /// Spent in training, without the pauses.
    double seconds = 0;
    std::vector<CurvePoint> curve;
    /// Once it has finished.
    std::shared_ptr<const Model> model;
    std::shared_ptr<const TrainingHistory> history;
    /// Why it diverged or failed, or could not be kept.
    std::string message;
    /// Its number among the kept runs, once it has one.
    Index kept_as = 0;

    bool active() const { return state == State::Running || state == State::Paused; }
};

/// "about 25 s left", from the time that the share `done` has taken. Empty until that can be told.
std::string time_left_text(double seconds, double done);

/// Where a run is kept once it has finished. Its members are called by the run's own work, since a minimised window
/// draws no frames, and it ends with that work.
class RunKeeper {
public:
    virtual ~RunKeeper() = default;
    virtual void begin(TrainingProgress& progress) = 0;
    virtual void keep(TrainingProgress& finished) = 0;
};

/// A training run in the background, from construction on. Ending it cancels the run.
class TrainingRun {
public:
    TrainingRun(Scheduler& scheduler, const TrainingSetup& setup, std::unique_ptr<RunKeeper> keeper);

    void pause(bool paused);
    void cancel();
    TrainingProgress progress();

private:
    struct Shared;
    static Steps<TrainingProgress> work(std::shared_ptr<Shared> shared, TrainingSetup setup,
                                        std::unique_ptr<RunKeeper> keeper);

    std::shared_ptr<Shared> shared_;
    Future<TrainingProgress> working_;
    std::optional<TrainingProgress> ended_;
};

}  // namespace blockscope
