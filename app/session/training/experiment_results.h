#pragma once

#include <mutex>
#include <string>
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

/// An experiment in the background, from construction on. Cancelling keeps the models that had finished.
class ExperimentRerun {
public:
    ExperimentRerun(Scheduler& scheduler, Experiment experiment);

    void cancel() { working_ = {}; }
    RerunProgress progress();

private:
    struct Shared {
        std::mutex mutex;
        RerunProgress progress;
    };

    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
    Future<ExperimentResult> working_;
};

}  // namespace blockscope
