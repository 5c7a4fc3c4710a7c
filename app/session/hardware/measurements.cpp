#include "app/session/hardware/measurements.h"

#include <algorithm>
#include <cmath>

#include "app/session/cost/real_models.h"
#include "app/session/settings/hardware_settings.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

/// Feeds the run's own tokens, so that the two stay comparable even where the other plan would choose differently.
double logit_gap_under(const Run& run, const Plan& plan, const std::stop_token& stop) {
    Inference other(run.spec(), plan, run.trace().weights(), run.request.setup.interventions());
    double gap = 0;
    for (Index call = 0; call < run.request.calls; ++call) {
        other.feed(call == 0 ? std::span(run.request.prompt) : std::span(run.chosen).subspan(call - 1, 1), stop);
        if (stop.stop_requested()) break;
        const std::span<const float> ours = run.trace()[run.graph().calls[call].logits].values();
        const std::span<const float> theirs = other.trace()[other.graph().calls[call].logits].values();
        for (std::size_t i = 0; i < ours.size(); ++i) {
            const double difference = std::abs(ours[i] - theirs[i]);
            if (std::isnan(difference)) return difference;
            gap = std::max(gap, difference);
        }
    }
    return gap;
}

Plan with_port(Plan plan, Port port) {
    plan.port = port;
    return plan;
}

bool can_be_scored(const Run& run) {
    if (!run.source().task) return false;
    try {
        check_suits(*run.source().task, run.spec());
        check_run_limits(run.spec(), with_port(run.plan(), Port::IgnoreShards), run.source().task->tokens, 1);
    } catch (const InputError&) {
        return false;
    }
    return true;
}

}  // namespace

std::string why_no_split(const Run& run, Index devices) {
    try {
        validate(run.spec(), {.devices = devices});
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

double gap_from_one_device(const Run& run, const std::stop_token& stop) {
    Plan plan = run.plan();
    plan.devices = 1;
    return logit_gap_under(run, plan, stop);
}

PortScores score_ports(const Run& run, const std::stop_token& stop) {
    if (!can_be_scored(run)) {
        const Port other = run.plan().port == Port::Correct ? Port::IgnoreShards : Port::Correct;
        return {.logit_gap = logit_gap_under(run, with_port(run.plan(), other), stop)};
    }
    const EvaluationOptions options{.cancelled = [&] { return stop.stop_requested(); }};
    const auto accuracy = [&](Port port) {
        return evaluate(*run.source().task, run.spec(), with_port(run.plan(), port), run.trace().weights(),
                        run.request.setup.interventions(), options)
            .value_or(Evaluation{})
            .accuracy;
    };
    return {accuracy(Port::Correct), accuracy(Port::IgnoreShards), options.examples};
}

FusionTrial fusion_trial(const Run& run, const Scene& scene) {
    Spec spec = scene.is(setting::timing_shape, TimingShape::Open)
                    ? run.spec()
                    : built_in_catalogue().at(scene.text(setting::timing_shape)).spec;
    spec.block = run.spec().block;
    return {fused_matrices(spec).front(), scene.get(setting::timing_tokens)};
}

}  // namespace blockscope
