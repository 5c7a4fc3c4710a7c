#pragma once

#include <optional>
#include <vector>

#include "app/platform/path.h"
#include "app/session/training/kept_runs.h"

namespace blockscope {

/// The runs on show, of which only the last can be under way. Each is kept on the disk as soon as it has finished.
class TrainingState {
public:
    explicit TrainingState(const Path& data_folder) : kept_(data_folder) {}

    /// Takes up the runs that were kept, and says why any of them cannot be opened.
    std::vector<std::string> open_kept_runs();

    /// Does nothing while busy. `text` is as KeptRuns::reserve() takes it.
    void start(Scheduler& scheduler, const TrainingSetup& setup, const Path& text = {});
    void pause(bool paused);
    void cancel();
    /// Takes the runs that are over off show. Their models stay in the library and on the disk.
    void clear();
    /// Takes one of them off show.
    void forget(Index number);
    const KeptRuns& kept() const { return kept_; }

    /// Brings the last run up to date. Gives its model, once, when it has finished.
    std::optional<NamedModel> poll();
    bool busy() const { return worker_.has_value(); }
    const std::vector<UserRun>& runs() const { return runs_; }

private:
    KeptRuns kept_;
    std::vector<UserRun> runs_;
    std::optional<TrainingRun> worker_;
    Index last_number_ = 0;
};

}  // namespace blockscope
