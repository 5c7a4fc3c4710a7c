#include "app/session/training/rewired_accuracy.h"

#include "app/session/compare/accuracy.h"

namespace blockscope {
namespace {

std::optional<double> score_rewired(const NamedModel& source, const Setup& setup, const std::stop_token& stop) {
    try {
        const Weights weights = fit_weights(setup.spec, source.model.weights, setup.seed).weights;
        const std::optional<Evaluation> result = score_on_task(*source.task, setup, weights, stop).evaluation;
        return result ? std::optional(result->accuracy) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    } catch (const std::bad_alloc&) {
        return std::nullopt;
    }
}

}  // namespace

void RewiredAccuracy::follow(const Request& request) {
    std::erase_if(stopping_, [](const Measuring& job) { return job.done(); });
    if (request.source != source_ || request.setup != setup_) {
        if (job_) stopping_.emplace_back(std::move(*job_)).cancel();
        source_ = request.source;
        setup_ = request.setup;
        accuracy_.reset();
        job_.emplace([source = source_, setup = setup_](const std::stop_token& stop) {
            return score_rewired(*source, setup, stop);
        });
    }
    if (!job_ || !job_->done()) return;
    accuracy_ = job_->take();
    job_.reset();
}

}  // namespace blockscope
