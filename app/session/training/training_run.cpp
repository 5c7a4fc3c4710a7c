#include "app/session/training/training_run.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <mutex>

namespace blockscope {

std::string time_left_text(double seconds, double done) {
    if (done <= 0 || seconds < 0.3) return {};
    const double left = std::ceil(seconds * (1 - done) / done);
    if (left < 100) return fmt::format("about {:.0f} s left", std::max(left, 1.0));
    if (left < 6000) return fmt::format("about {:.0f} min left", left / 60);
    return fmt::format("about {:.0f} h left", left / 3600);
}

/// What the work and the window both see.
struct TrainingRun::Shared {
    using Clock = std::chrono::steady_clock;

    void note_step(const StepReport& report, Index steps) {
        constexpr Index max_points = 200;
        const std::scoped_lock lock(mutex);
        progress.step = report.step;
        const Clock::time_point now = Clock::now();
        progress.seconds += std::chrono::duration<double>(now - std::exchange(counted_to, now)).count();
        sum.add(report);
        if (sum.steps() == (steps + max_points - 1) / max_points || report.step == 1) add_point();
    }

    void add_point() {
        if (sum.steps() > 0) progress.curve.push_back(sum.take_mean());
    }

    TrainingProgress copy(bool with_last_point) {
        const std::scoped_lock lock(mutex);
        if (with_last_point) add_point();
        return progress;
    }

    std::mutex mutex;
    TrainingProgress progress;
    /// Over the steps since the last point.
    StepSum sum;
    Clock::time_point counted_to = Clock::now();
};

Steps<TrainingProgress> TrainingRun::work(std::shared_ptr<Shared> shared, TrainingSetup setup,
                                          std::unique_ptr<RunKeeper> keeper) {
    using State = TrainingProgress::State;
    TrainingProgress ended;
    keeper->begin(ended);
    {
        const std::scoped_lock lock(shared->mutex);
        shared->progress.kept_as = ended.kept_as;
    }
    const auto end_as = [&](State state, std::string message) {
        ended = shared->copy(true);
        ended.state = state;
        ended.message = std::move(message);
    };
    try {
        std::vector<Snapshot> snapshots;
        Steps<Model> training = train(
            setup, [&](const StepReport& report) { shared->note_step(report, setup.recipe.steps); },
            [&](const Trainer& trainer) { take_snapshot_if_due(trainer, snapshots); });
        Model model = co_await training;
        end_as(State::Finished, "");
        ended.model = std::make_shared<const Model>(std::move(model));
        ended.history = std::make_shared<const TrainingHistory>(TrainingHistory{ended.curve, std::move(snapshots)});
        keeper->keep(ended);
    } catch (const Divergence& error) {
        end_as(State::Diverged, error.what());
    } catch (const InputError& error) {
        end_as(State::Failed, error.what());
    } catch (const std::bad_alloc&) {
        end_as(State::Failed, "There is not enough memory to train this model.");
    }
    co_return ended;
}

TrainingRun::TrainingRun(Scheduler& scheduler, const TrainingSetup& setup, std::unique_ptr<RunKeeper> keeper)
    : shared_(std::make_shared<Shared>()),
      working_(
          scheduler.start([steps = work(shared_, setup, std::move(keeper))]() mutable { return std::move(steps); })) {}

void TrainingRun::pause(bool paused) {
    if (!working_) return;
    working_.hold(paused);
    const std::scoped_lock lock(shared_->mutex);
    shared_->progress.state = paused ? TrainingProgress::State::Paused : TrainingProgress::State::Running;
    shared_->counted_to = Shared::Clock::now();
}

void TrainingRun::cancel() {
    if (!working_ || working_.ready()) return;
    working_ = {};
    ended_ = shared_->copy(false);
    ended_->state = TrainingProgress::State::Cancelled;
}

TrainingProgress TrainingRun::progress() {
    if (working_.ready()) ended_ = working_.take();
    return ended_ ? *ended_ : shared_->copy(false);
}

}  // namespace blockscope
