#include "engine/train/experiment.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"
#include "engine/cost/cost.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

Cost cost_of_last_token(const Task& task, const Spec& spec, const Plan& plan) {
    return cost_of({.spec = spec, .plan = plan, .context = task.tokens, .cache_bits = 32});
}

/// In proportion to the run's arithmetic.
double training_work(const TrainingSetup& setup) {
    return static_cast<double>(cost_of_last_token(*setup.task, setup.spec, setup.plan).decode_flops) *
           static_cast<double>(setup.task->tokens * setup.recipe.batch * setup.recipe.steps);
}

std::string method_of(const Experiment& experiment) {
    std::vector<std::string> sentences;
    for (const ExperimentRun& run : experiment.runs) {
        const TrainingSetup& setup = run.setup;
        std::string sentence =
            fmt::format("{}: {} of {}; accuracy {}.", setup.task->title, counted(setup.recipe.steps, "step"),
                        counted(setup.recipe.batch, "example"), setup.task->accuracy_note);
        if (std::ranges::find(sentences, sentence) == sentences.end()) sentences.push_back(std::move(sentence));
    }
    sentences.push_back(fmt::format("Each model is trained from {} and scored on {} test examples.",
                                    counted(std::ssize(experiment.seeds), "seed"), grouped(test_examples)));
    return joined(sentences, " ");
}

Steps<> measure_run(const Trainer& trainer, std::span<const Measurement> measurements, std::span<ResultPoint> points) {
    const TrainingSetup& setup = trainer.setup();
    const Weights weights = trainer.weights();
    for (std::size_t i = 0; i < measurements.size(); ++i) {
        if (trainer.divergence()) {
            points[i].diverged_seeds.push_back(setup.recipe.seed);
            continue;
        }
        const Measurement& each = measurements[i];
        points[i].seeds.push_back(setup.recipe.seed);
        Steps<Evaluation> scoring = evaluate(*setup.task, each.spec, each.plan, weights);
        const Evaluation scored = co_await scoring;
        points[i].accuracies.push_back(scored.accuracy);
    }
}

}  // namespace

Spread spread_of(const ResultPoint& point) {
    const std::vector<double>& all = point.accuracies;
    if (all.empty()) return {};
    return {std::ranges::min(all), std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size()),
            std::ranges::max(all)};
}

ExperimentResult result_before_any_run(const Experiment& experiment) {
    ExperimentResult result{
        experiment.name, method_of(experiment), {}, 0, std::ssize(experiment.runs) * std::ssize(experiment.seeds)};
    for (const ExperimentRun& run : experiment.runs) {
        for (const Measurement& each : run.measurements) {
            const Cost cost = cost_of_last_token(*run.setup.task, each.spec, each.plan);
            result.points.push_back({each.series, each.x, cost.parameters, cost.decode_flops, cost.cache_bytes});
        }
    }
    return result;
}

Steps<ExperimentResult> run_experiment(const Experiment& experiment,
                                       std::function<void(const ExperimentProgress&)> progress) {
    ExperimentResult result = result_before_any_run(experiment);
    double all_work = 0;
    for (const ExperimentRun& run : experiment.runs) all_work += training_work(run.setup);
    all_work *= static_cast<double>(experiment.seeds.size());

    double work_done = 0;
    for (const Index seed : experiment.seeds) {
        std::span<ResultPoint> points = result.points;
        for (const ExperimentRun& run : experiment.runs) {
            TrainingSetup setup = run.setup;
            setup.recipe.seed = seed;
            const double work = training_work(setup);
            Trainer trainer(setup);
            while (!trainer.finished()) {
                const StepReport step = co_await trainer.step();
                const double share = static_cast<double>(step.step) / static_cast<double>(setup.recipe.steps);
                const double done = (work_done + share * work) / all_work;
                if (progress) progress({result, step, done});
            }
            co_await measure_run(trainer, run.measurements, points);
            points = points.subspan(run.measurements.size());
            work_done += work;
            ++result.runs_done;
        }
    }
    co_return result;
}

}  // namespace blockscope
