#include "app/session/training/experiment_results.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "app/platform/assets.h"
#include "engine/base/text.h"
#include "engine/train/experiment_file.h"

namespace blockscope {

ExperimentResult recorded_result(std::string_view experiment) {
    const std::string file = fmt::format("experiments/{}.json", experiment);
    return read_experiment_result(find_asset(bundled_assets(), file), file);
}

std::string demonstration_seed_note(const NamedModel& model) {
    if (!model.model.training || find_asset(bundled_assets(), "models/" + model.name + "/config.json").empty())
        return {};
    const TrainingRecord& record = *model.model.training;
    const std::string own = fmt::format("The bundled {} scores {:.1f}% after {} from its demonstration seed, {}.",
                                        model.name, 100 * record.accuracy, counted(record.steps, "step"), record.seed);
    for (const ResultPoint& point : recorded_result("other-seeds").points) {
        if (point.series != model.name) continue;
        const Spread spread = spread_of(point);
        const std::string seeds = fmt::format("Seeds {} {} {}", point.seeds.front(),
                                              point.seeds.size() > 2 ? "to" : "and", point.seeds.back());
        if (spread.lowest == spread.highest)
            return fmt::format("{} {} each scored {:.1f}% (recorded).", own, seeds, 100 * spread.mean);
        return fmt::format("{} {} scored {:.1f}% to {:.1f}%, with a mean of {:.1f}% (recorded).", own, seeds,
                           100 * spread.lowest, 100 * spread.highest, 100 * spread.mean);
    }
    return own + " No other seed was recorded for it; Experiments shows how widely seeds differ.";
}

ExperimentRerun::ExperimentRerun(Experiment experiment)
    : thread_([this, experiment = std::move(experiment)](const std::stop_token& stop) {
          std::string failure;
          try {
              work(experiment, stop);
          } catch (const InputError& error) {
              failure = error.what();
          } catch (const std::bad_alloc&) {
              failure = "There is not enough memory for this experiment.";
          }
          const std::scoped_lock lock(mutex_);
          progress_.failure = std::move(failure);
          progress_.over = true;
      }) {}

RerunProgress ExperimentRerun::progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

void ExperimentRerun::work(const Experiment& experiment, const std::stop_token& stop) {
    const auto began = std::chrono::steady_clock::now();
    ExperimentResult result = run_experiment(experiment, [&](const ExperimentProgress& now) {
        const std::scoped_lock lock(mutex_);
        if (now.step.step == 1) {
            progress_.result = now.so_far;
            progress_.in_hand = fmt::format("model {} of {}", now.so_far.runs_done + 1, now.so_far.runs);
        }
        progress_.done = now.done;
        progress_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
        return !stop.stop_requested();
    });
    const std::scoped_lock lock(mutex_);
    progress_.result = std::move(result);
}

}  // namespace blockscope
