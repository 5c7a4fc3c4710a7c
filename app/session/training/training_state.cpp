#include "app/session/training/training_state.h"

namespace blockscope {

std::vector<std::string> TrainingState::open_kept_runs() {
    std::vector<std::string> problems;
    for (const Index number : kept_.numbers()) {
        try {
            runs_.push_back(kept_.read(number));
        } catch (const InputError& error) {
            problems.push_back("Run " + std::to_string(number) + " could not be opened again. " + error.what());
        }
        last_number_ = number;
    }
    return problems;
}

void TrainingState::start(const TrainingSetup& setup, const Path& text) {
    if (busy()) return;
    UserRun run{last_number_ + 1, setup};
    std::string trouble;
    try {
        run.number = kept_.reserve(run.number, text);
        run.folder = kept_.folder_of(run.number).string();
    } catch (const InputError& error) {
        trouble = error.what();
    }
    last_number_ = run.number;
    runs_.push_back(run);
    // On the run's own thread, since a minimised window draws no frames.
    worker_.emplace(setup, [kept = kept_, run, trouble](const TrainingProgress& ended) mutable -> std::string {
        run.progress = ended;
        try {
            if (trouble.empty()) ended.model ? kept.keep(run) : kept.remove(run.number);
        } catch (const InputError& error) {
            trouble = error.what();
        }
        return trouble.empty() || !ended.model ? "" : "Save this run: it will not be kept for next time. " + trouble;
    });
}

void TrainingState::remove(Index number) {
    const auto run = std::ranges::find(runs_, number, &UserRun::number);
    if (run == runs_.end() || run->progress.active()) return;
    if (!run->folder.empty()) kept_.remove(number);
    runs_.erase(run);
}

void TrainingState::pause(bool paused) {
    if (worker_) worker_->pause(paused);
}

void TrainingState::cancel() {
    if (!worker_) return;
    worker_->cancel();
    worker_->pause(false);
}

void TrainingState::clear() {
    std::erase_if(runs_, [](const UserRun& run) { return !run.progress.active(); });
}

std::optional<NamedModel> TrainingState::poll() {
    if (!worker_) return std::nullopt;
    UserRun& run = runs_.back();
    run.progress = worker_->progress();
    if (!run.progress.active()) worker_.reset();
    return run.progress.model ? std::optional(run.named_model()) : std::nullopt;
}

}  // namespace blockscope
