#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session/runs/run.h"
#include "engine/train/evaluate.h"

namespace blockscope {

/// A run's model, wiring and interventions, scored on its task's test examples.
struct TaskScore {
    /// Nothing while it is being measured, or if it cannot be; `problem` then says why.
    std::optional<Evaluation> evaluation;
    std::string problem;
};

/// Starts measuring in the background when first asked. With `wait` it returns only once it knows.
TaskScore task_score(const Run& run, bool wait);

/// A run waits for its measurement when it ends. This keeps each run that has been replaced until its measurements,
/// which it stops, are over.
class ScoreKeeper {
public:
    /// Call it every frame with the run on show. Returns whether it is still waiting for an earlier one.
    bool follow(const RunPtr& run);

private:
    RunPtr shown_;
    std::vector<RunPtr> replaced_;
};

/// Nothing if stopped.
TaskScore score_on_task(const Task& task, const Setup& setup, const Weights& weights, const std::stop_token& stop);

}  // namespace blockscope
