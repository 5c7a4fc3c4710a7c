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
    return own + " Experiments shows how widely seeds can differ.";
}

ExperimentRerun::ExperimentRerun(Scheduler& scheduler, Experiment experiment) {
    const auto note = [shared = shared_, began = std::chrono::steady_clock::now()](const ExperimentProgress& now) {
        const std::scoped_lock lock(shared->mutex);
        RerunProgress& progress = shared->progress;
        if (now.step.step == 1) {
            progress.result = now.so_far;
            progress.in_hand = fmt::format("model {} of {}", now.so_far.runs_done + 1, now.so_far.runs);
        }
        progress.done = now.done;
        progress.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    };
    working_ = scheduler.start([experiment = std::move(experiment), note] { return run_experiment(experiment, note); });
}

RerunProgress ExperimentRerun::progress() {
    const std::scoped_lock lock(shared_->mutex);
    RerunProgress& progress = shared_->progress;
    try {
        if (working_.ready()) progress.result = working_.take();
    } catch (const InputError& error) {
        progress.failure = error.what();
    } catch (const std::bad_alloc&) {
        progress.failure = "There is not enough memory for this experiment.";
    }
    progress.over = !working_;
    return progress;
}

}  // namespace blockscope
