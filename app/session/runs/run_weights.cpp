#include "app/session/runs/run_weights.h"

#include <utility>

#include "engine/interpret/learning.h"

namespace blockscope {

std::span<const Snapshot> snapshots_of(const NamedModel& source) {
    return source.history ? std::span(source.history->snapshots) : std::span<const Snapshot>();
}

Steps<RunWeights> weights_for(const NamedModel& source, const Setup& setup) {
    const Weights& stored =
        setup.snapshot > 0 ? snapshots_of(source)[setup.snapshot - 1].weights : source.model.weights;
    RunWeights made;
    made.fitted = co_await fit_weights(setup.spec, stored, setup.seed);
    if (!setup.stepped) co_return made;

    Inference before(setup.spec, setup.plan, made.fitted.weights, {}, setup.descent);
    co_await before.feed(setup.stepped_on);
    const BackwardRecord& backward = before.graph().backward.value();
    const std::span<const float> chances = before.trace()[backward.chances].values();
    made.before_step = {{chances.begin(), chances.end()}, before.trace()[backward.loss].at({})};
    made.fitted.weights = co_await updated_weights(before);
    co_return made;
}

}  // namespace blockscope
