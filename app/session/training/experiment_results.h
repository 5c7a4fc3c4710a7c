#pragma once

#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "app/session/models/library.h"
#include "engine/train/experiment.h"

namespace blockscope {

/// As shipped with the program.
ExperimentResult recorded_result(std::string_view experiment);

/// For a bundled model: its seed, and how the same run came out from other seeds. Otherwise empty.
std::string demonstration_seed_note(const NamedModel& model);

struct RerunProgress {
    ExperimentResult result;
    /// From 0 to 1.
    double done = 0;
    double seconds = 0;
    /// "model 3 of 24"
    std::string in_hand;
    bool over = false;
    std::string failure;
};

/// An experiment on a thread of its own, from construction on. Cancelling keeps the models that had finished.
class ExperimentRerun {
public:
    explicit ExperimentRerun(Experiment experiment);

    void cancel() { thread_.request_stop(); }
    RerunProgress progress() const;

private:
    void work(const Experiment& experiment, const std::stop_token& stop);

    mutable std::mutex mutex_;
    RerunProgress progress_;
    std::jthread thread_;
};

}  // namespace blockscope
