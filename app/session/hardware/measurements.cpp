#include "app/session/hardware/measurements.h"

#include <algorithm>
#include <cmath>

#include "app/session/analyses/task_score.h"
#include "app/session/cost/real_models.h"
#include "app/session/settings/hardware_settings.h"

namespace blockscope {
namespace {

Steps<double> work_out_logit_gap(const Run& run, const Plan& plan) {
    const Inference other = co_await run_with_plan(run, plan);
    double gap = 0;
    for (Index call = 0; call < run.request.calls; ++call) {
        const std::span<const float> ours = run.trace()[run.graph().calls[call].logits].values();
        const std::span<const float> theirs = other.trace()[other.graph().calls[call].logits].values();
        for (std::size_t i = 0; i < ours.size(); ++i) {
            const double difference = std::abs(ours[i] - theirs[i]);
            if (std::isnan(difference)) co_return difference;
            gap = std::max(gap, difference);
        }
    }
    co_return gap;
}

Finding<double> logit_gap_under(const View& view, const std::string& topic, const Plan& plan) {
    return view.run.results.ask<double>(
        view.scheduler, {topic}, [run = view.run.shared_from_this(), plan] { return work_out_logit_gap(*run, plan); });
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

Finding<double> gap_from_one_device(const View& view) {
    Plan plan = view.run.plan();
    if (std::exchange(plan.devices, 1) == 1) return {std::make_shared<double>(0), true};
    return logit_gap_under(view, "gap from one device", plan);
}

Finding<PortScores> score_ports(const View& view) {
    const Run& run = view.run;
    if (!*run.remember("can be scored", [&] { return can_be_scored(run); })) {
        const Port other = run.plan().port == Port::Correct ? Port::IgnoreShards : Port::Correct;
        const Finding<double> gap = logit_gap_under(view, "gap between ports", with_port(run.plan(), other));
        if (!gap.current) return {.problem = gap.problem};
        return {std::make_shared<PortScores>(PortScores{.logit_gap = *gap.value}), true};
    }
    PortScores scores{.examples = test_examples};
    for (const Port port : {Port::Correct, Port::IgnoreShards}) {
        Setup setup = run.request.setup;
        setup.plan.port = port;
        const Finding<Evaluation> score = task_score(run.request.source, setup, view.scheduler);
        if (!score.current) return {.problem = score.problem};
        (port == Port::Correct ? scores.correct : scores.misread) = score.value->accuracy;
    }
    return {std::make_shared<PortScores>(scores), true};
}

FusionTrial fusion_trial(const Run& run, const Scene& scene) {
    Spec spec = scene.is(setting::timing_shape, TimingShape::Open)
                    ? run.spec()
                    : built_in_catalogue().at(scene.text(setting::timing_shape)).spec;
    spec.block = run.spec().block;
    return {fused_matrices(spec).front(), scene.get(setting::timing_tokens)};
}

}  // namespace blockscope
