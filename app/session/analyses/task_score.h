#pragma once

#include "app/session/runs/run.h"
#include "engine/train/evaluate.h"

namespace blockscope {

/// A model under these settings and interventions, scored on its task's test examples. The model keeps the result, so
/// every run and every panel with these settings has it.
Finding<Evaluation> task_score(const ModelPtr& model, const Setup& setup, Scheduler* scheduler);

inline Finding<Evaluation> task_score(const Run& run, Scheduler* scheduler) {
    return task_score(run.request.source, run.request.setup, scheduler);
}

}  // namespace blockscope
