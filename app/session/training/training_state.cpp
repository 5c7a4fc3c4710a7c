#include "app/session/training/training_state.h"

#include "app/platform/folders.h"

namespace blockscope {
namespace {

/// Gives a run a folder among the kept runs, and takes that back unless the run finishes.
class FolderKeeper final : public RunKeeper {
public:
    FolderKeeper(KeptRuns kept, UserRun run, Path text)
        : kept_(std::move(kept)), run_(std::move(run)), text_(std::move(text)) {}
    FolderKeeper(const FolderKeeper&) = delete;
    FolderKeeper& operator=(const FolderKeeper&) = delete;
    ~FolderKeeper() override {
        if (unused_) remove_with_contents(kept_.folder_of(run_.number));
    }

    void begin(TrainingProgress& progress) override {
        try {
            progress.kept_as = run_.number = kept_.reserve(run_.number, text_);
            unused_ = true;
        } catch (const InputError& error) {
            trouble_ = error.what();
        }
    }

    void keep(TrainingProgress& finished) override {
        run_.progress = finished;
        try {
            if (std::exchange(unused_, false)) kept_.keep(run_);
        } catch (const InputError& error) {
            trouble_ = error.what();
        }
        if (!trouble_.empty()) finished.message = "Save this run: it will not be kept for next time. " + trouble_;
    }

private:
    KeptRuns kept_;
    UserRun run_;
    Path text_;
    bool unused_ = false;
    std::string trouble_;
};

}  // namespace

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

void TrainingState::start(Scheduler& scheduler, const TrainingSetup& setup, const Path& text) {
    if (busy()) return;
    runs_.push_back({++last_number_, setup});
    worker_.emplace(scheduler, setup, std::make_unique<FolderKeeper>(kept_, runs_.back(), text));
}

void TrainingState::forget(Index number) {
    std::erase_if(runs_, [&](const UserRun& run) { return run.number == number && !run.progress.active(); });
}

void TrainingState::pause(bool paused) {
    if (worker_) worker_->pause(paused);
}

void TrainingState::cancel() {
    if (worker_) worker_->cancel();
}

void TrainingState::clear() {
    std::erase_if(runs_, [](const UserRun& run) { return !run.progress.active(); });
}

std::optional<NamedModel> TrainingState::poll() {
    if (!worker_) return std::nullopt;
    UserRun& run = runs_.back();
    run.progress = worker_->progress();
    // Another window may have taken the number that it started with.
    if (run.progress.kept_as > 0) {
        last_number_ = run.number = run.progress.kept_as;
        run.folder = kept_.folder_of(run.number).string();
    }
    if (!run.progress.active()) worker_.reset();
    return run.progress.model ? std::optional(run.named_model()) : std::nullopt;
}

}  // namespace blockscope
