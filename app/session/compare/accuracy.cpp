#include "app/session/compare/accuracy.h"

#include <algorithm>

#include "app/platform/job.h"
#include "app/session/compare/comparison.h"

namespace blockscope {
namespace {

constexpr const char* score_key = "task score";

/// What a run remembers: the job until it has ended, and then its result.
struct ScoreUnderWay {
    mutable std::optional<Job<TaskScore>> job;
    mutable TaskScore score;
};

Job<TaskScore> start_scoring(const Run& run) {
    return Job<TaskScore>([task = run.source().task, setup = run.request.setup, weights = run.trace().weights()](
                              const std::stop_token& stop) { return score_on_task(*task, setup, weights, stop); });
}

/// The unfinished jobs of a run and of those that it is compared with.
std::vector<Job<TaskScore>*> scoring_jobs(const Run& run) {
    std::vector<Job<TaskScore>*> jobs;
    if (const auto state = run.remembered.find<ScoreUnderWay>(score_key)) {
        if (std::optional<Job<TaskScore>>& job = state->job; job && !job->done()) jobs.push_back(&*job);
    }
    for (const auto& comparison : {run.with_baseline, run.with_b}) {
        if (comparison) std::ranges::copy(scoring_jobs(*comparison->other), std::back_inserter(jobs));
    }
    return jobs;
}

}  // namespace

TaskScore score_on_task(const Task& task, const Setup& setup, const Weights& weights, const std::stop_token& stop) {
    try {
        return {evaluate(task, setup.spec, setup.plan, weights, setup.interventions(),
                         {.cancelled = [&] { return stop.stop_requested(); }})};
    } catch (const InputError& error) {
        return {std::nullopt, error.what()};
    } catch (const std::bad_alloc&) {
        return {std::nullopt, "There is not enough memory to score this model."};
    }
}

TaskScore task_score(const Run& run, bool wait) {
    if (!run.source().task) return {std::nullopt, "This model has no task with known answers to score it on."};
    const auto state = run.remember(score_key, [&] { return ScoreUnderWay{start_scoring(run)}; });
    if (state->job && (wait || state->job->done())) {
        state->score = state->job->take();
        state->job.reset();
    }
    return state->score;
}

bool ScoreKeeper::follow(const RunPtr& run) {
    if (shown_ && shown_ != run) replaced_.push_back(shown_);
    // Any other run may be large, and is left for the session to free on a thread.
    const bool scored = run->source().task || (run->with_b && run->with_b->other->source().task);
    shown_ = scored ? run : nullptr;
    // The run without interventions passes from one run to the next, and its measurement goes on.
    const std::vector<Job<TaskScore>*> wanted = scoring_jobs(*run);
    std::erase_if(replaced_, [&](const RunPtr& old) {
        std::vector<Job<TaskScore>*> stale = scoring_jobs(*old);
        std::erase_if(stale, [&](const Job<TaskScore>* job) { return std::ranges::count(wanted, job) > 0; });
        for (Job<TaskScore>* job : stale) job->cancel();
        return stale.empty();
    });
    return !replaced_.empty();
}

}  // namespace blockscope
