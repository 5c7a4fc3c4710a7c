#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "engine/train/trainer.h"

namespace blockscope {

/// The mean over the training batches since the point before.
struct CurvePoint {
    Index step = 0;
    double loss = 0;
    double accuracy = 0;
};

struct TrainingProgress {
    enum class State { Running, Paused, Finished, Cancelled, Diverged, Failed };

    State state = State::Running;
    Index step = 0;
    /// Spent in training, without the pauses.
    double seconds = 0;
    std::vector<CurvePoint> curve;
    /// Once it has finished.
    std::shared_ptr<const Model> model;
    /// Why it diverged or failed, or could not be kept.
    std::string message;

    bool active() const { return state == State::Running || state == State::Paused; }
};

/// "about 25 s left", from the time that the share `done` has taken. Empty until that can be told.
std::string time_left_text(double seconds, double done);

/// A training run on a thread of its own, from construction on. Ending it cancels the run.
class TrainingRun {
public:
    /// Is called on the run's thread once the run is over, before anyone is told. Returns a message to add, if any.
    using AtEnd = std::function<std::string(const TrainingProgress&)>;

    explicit TrainingRun(TrainingSetup setup, AtEnd at_end = {});

    /// These take effect once the step in hand is over.
    void pause(bool paused);
    void cancel() { thread_.request_stop(); }

    TrainingProgress progress() const;

private:
    struct Ending {
        TrainingProgress::State state;
        std::string message;
        std::shared_ptr<const Model> model;
    };

    Ending train_until_stopped(const TrainingSetup& setup, const std::stop_token& stop);

    mutable std::mutex mutex_;
    std::condition_variable_any resumed_;
    TrainingProgress progress_;
    std::jthread thread_;
};

}  // namespace blockscope
