#include "app/session/analyses/task_score.h"

namespace blockscope {
namespace {

Steps<Evaluation> score_on_task(const NamedModel& model, const Setup& setup) {
    const FittedWeights fitted = co_await fit_weights(setup.spec, model.model.weights, setup.seed);
    Steps<Evaluation> scoring = evaluate(*model.task, setup.spec, setup.plan, fitted.weights, setup.interventions());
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
