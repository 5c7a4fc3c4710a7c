#include "app/session/analyses/task_score.h"

#include <fmt/core.h>

#include "app/session/compare/gains.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Differs for any two setups of one model that may score differently.
std::string score_key(Setup setup) {
    setup.sampling = {};
    std::string key =
        fmt::format("{}\n{}\n{}", joined(setup.plan.mute, ","), edits_text(setup.edits), gains_text(setup.gains));
    for (const Setting& setting : all_settings()) {
        if (setting.read) key.append("\n").append(setting.read(setup));
    }
    return key;
}

Steps<Evaluation> score_on_task(const NamedModel& model, const Setup& setup) {
    const FittedWeights fitted = co_await fit_weights(setup.spec, model.model.weights, setup.seed);
    Steps<Evaluation> scoring = evaluate(*model.task, setup.spec, setup.plan, fitted.weights, setup.interventions());
    co_return co_await scoring;
}

}  // namespace

Finding<Evaluation> task_score(const ModelPtr& model, const Setup& setup, Scheduler* scheduler) {
    if (!model->task) return {.problem = "This model has no task with known answers to score it on."};
    return model->results->ask<Evaluation>(scheduler, {"score", score_key(setup), 256},
                                           [model, setup] { return score_on_task(*model, setup); });
}

}  // namespace blockscope
