#include "app/session/training/training_run.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

namespace blockscope {

std::string time_left_text(double seconds, double done) {
    if (done <= 0 || seconds < 0.3) return {};
    const double left = std::ceil(seconds * (1 - done) / done);
    if (left < 100) return fmt::format("about {:.0f} s left", std::max(left, 1.0));
    if (left < 6000) return fmt::format("about {:.0f} min left", left / 60);
    return fmt::format("about {:.0f} h left", left / 3600);
}

TrainingRun::TrainingRun(TrainingSetup setup, AtEnd at_end)
    : thread_([this, setup = std::move(setup), at_end = std::move(at_end)](const std::stop_token& stop) {
          // Whoever sees the end waits for this thread, so the end is told only once the trainer's memory is free.
          Ending ending{TrainingProgress::State::Failed};
          try {
              ending = train_until_stopped(setup, stop);
          } catch (const InputError& error) {
              ending.message = error.what();
          } catch (const std::bad_alloc&) {
              ending.message = "There is not enough memory to train this model.";
          }
          TrainingProgress ended = progress();
          ended.state = ending.state;
          ended.model = std::move(ending.model);
          ended.message = ending.message + (at_end ? at_end(ended) : "");
          const std::scoped_lock lock(mutex_);
          progress_ = std::move(ended);
      }) {}

void TrainingRun::pause(bool paused) {
    const std::scoped_lock lock(mutex_);
    if (progress_.active())
        progress_.state = paused ? TrainingProgress::State::Paused : TrainingProgress::State::Running;
    resumed_.notify_all();
}

TrainingProgress TrainingRun::progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

TrainingRun::Ending TrainingRun::train_until_stopped(const TrainingSetup& setup, const std::stop_token& stop) {
    using State = TrainingProgress::State;
    constexpr Index max_points = 200;
    const Index steps_per_point = (setup.recipe.steps + max_points - 1) / max_points;
    Trainer trainer(setup);
    CurvePoint sum;
    while (!trainer.finished()) {
        const auto began = std::chrono::steady_clock::now();
        const StepReport report = trainer.step();
        sum = {sum.step + 1, sum.loss + report.loss, sum.accuracy + report.accuracy};

        std::unique_lock lock(mutex_);
        progress_.step = report.step;
        progress_.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
        if (sum.step == steps_per_point || report.step == 1 || trainer.finished()) {
            const auto steps = static_cast<double>(sum.step);
            progress_.curve.push_back({report.step, sum.loss / steps, sum.accuracy / steps});
            sum = {};
        }
        resumed_.wait(lock, stop,
                      [&] { return progress_.state != State::Paused || report.step == setup.recipe.steps; });
        lock.unlock();
        if (stop.stop_requested()) return {State::Cancelled};
    }
    if (const auto& why = trainer.divergence()) return {State::Diverged, *why};

    std::optional<Model> model = trainer.model_unless([&] { return stop.stop_requested(); });
    if (!model) return {State::Cancelled};
    return {State::Finished, {}, std::make_shared<const Model>(std::move(*model))};
}

}  // namespace blockscope
