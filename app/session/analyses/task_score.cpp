#include "app/session/analyses/task_score.h"

namespace blockscope {
namespace {

Steps<Evaluation> score_on_task(const NamedModel& model, const Setup& setup) {
    const RunWeights made = co_await weights_for(model, setup);
    Steps<Evaluation> scoring =
        evaluate(*model.task, setup.spec, setup.plan, made.fitted.weights, setup.interventions());
    co_return co_await scoring;
}

}  // namespace

Finding<Evaluation> task_score(const ModelPtr& model, const Setup& setup, Scheduler* scheduler) {
    if (!model->task) return {.problem = "This model has no task with known answers to score it on."};
    if (!setup.patches.empty()) return {.problem = "A patch is made for one prompt, so it cannot be scored on others."};
    return model->results->ask<Evaluation>(scheduler, {"score", setup.key(), 256},
                                           [model, setup] { return score_on_task(*model, setup); });
}

}  // namespace blockscope
