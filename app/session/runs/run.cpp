#include "app/session/runs/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/compare/comparison.h"
#include "app/session/compare/side_b.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// `plain`, if there is one, lends its weights; but not after a step, which a mute changes.
Steps<std::shared_ptr<Run>> start_run(const Request& request, const Run* plain) {
    const Setup& setup = request.setup;
    RunWeights made;
    if (plain != nullptr && !setup.stepped) {
        made.fitted = {plain->trace().weights(), plain->altered};
    } else {
        made = co_await weights_for(*request.source, setup);
    }
    Inference started = co_await setup.start(std::move(made.fitted.weights));
    auto run = std::make_shared<Run>(request, std::move(started));
    if (!request.source->model.weights.empty()) run->altered = std::move(made.fitted.altered);
    run->before_step = std::move(made.before_step);
    co_return run;
}

Request without_interventions(Request request) {
    request.setup = request.setup.without_interventions();
    request.side_b.reset();
    return request;
}

bool differ_only_in_calls(const Request& a, const Request& b) {
    return a.source == b.source && a.setup == b.setup && a.prompt == b.prompt;
}

bool leads_to(const Request& earlier, const Request& request) {
    return differ_only_in_calls(earlier, request) && earlier.calls <= request.calls;
}

/// Carries out a request and those that it is compared with, going on from runs at hand where it can.
class Executor {
public:
    explicit Executor(const Run* earlier) {
        if (earlier != nullptr) take_in(*earlier);
    }

    /// A run that `keeps_step` with another makes all its calls, past its own end token too, so that each has a match.
    Steps<RunPtr> compared(const Request& asked, bool keeps_step) {
        // A run shares values only with the one without interventions, which it keeps anyway: so runs form no chains.
        const bool has_baseline = asked.setup.intervenes() && 2 * asked.estimate.trace_bytes <= limits::trace_bytes;
        const Run* base = nullptr;
        if (has_baseline) base = co_await start_of_baseline(asked);
        const std::shared_ptr<Run> run = co_await alone(asked, keeps_step, base);
        const Request& request = run->request;
        at_hand_.push_back(run.get());
        if (has_baseline) {
            const Request untouched = without_interventions(request);
            const RunPtr plain = co_await baseline(untouched, base);
            run->with_baseline = co_await compare_runs(*run, plain);
        }
        if (request.side_b && request.side_b->request) {
            Request beside = *request.side_b->request;
            beside.calls = request.calls;
            const RunPtr other = co_await compared(beside, true);
            run->with_b = co_await compare_runs(*run, other);
        }
        co_return run;
    }

private:
    void take_in(const Run& run) {
        at_hand_.push_back(&run);
        if (run.with_baseline) baselines_.push_back(run.with_baseline->other);
        for (const auto& comparison : {run.with_baseline, run.with_b}) {
            if (comparison) take_in(*comparison->other);
        }
    }

    /// The longest run at hand that is this one without its interventions, or else the first call of one: how many more
    /// are needed depends on where this run ends.
    Steps<const Run*> start_of_baseline(const Request& request) {
        Request plain = without_interventions(request);
        const Run* longest = nullptr;
        for (const Run* run : at_hand_) {
            if (!differ_only_in_calls(run->request, plain)) continue;
            if (longest == nullptr || run->request.calls > longest->request.calls) longest = run;
        }
        if (longest != nullptr) co_return longest;
        plain.calls = 1;
        const RunPtr first = co_await baseline(plain, nullptr);
        co_return at_hand_.emplace_back(first.get());
    }

    /// The very same run as before if there is one, so that what it remembers outlasts a change of intervention.
    Steps<RunPtr> baseline(const Request& request, const Run* base) {
        for (const RunPtr& known : baselines_) {
            if (leads_to(known->request, request) && known->request.calls == request.calls) co_return known;
        }
        const RunPtr run = co_await alone(request, true, base);
        co_return baselines_.emplace_back(run);
    }

    /// What is the same in `base`, if there is one, is shared and not computed.
    Steps<std::shared_ptr<Run>> alone(const Request& request, bool keeps_step, const Run* base) const {
        const auto ends = [&](Index token) { return !keeps_step && request.stops_at(token); };
        const auto earlier = std::find_if(at_hand_.rbegin(), at_hand_.rend(), [&](const Run* run) {
            return leads_to(run->request, request) && std::none_of(run->chosen.begin(), run->chosen.end() - 1, ends);
        });
        std::shared_ptr<Run> run;
        if (earlier == at_hand_.rend()) {
            run = co_await start_run(request, base);
        } else {
            run = std::make_shared<Run>(request, (*earlier)->inference);
            run->chosen = (*earlier)->chosen;
            run->altered = (*earlier)->altered;
            run->before_step = (*earlier)->before_step;
        }
        const Inference* const shared = base != nullptr ? &base->inference : nullptr;
        while (std::ssize(run->chosen) < request.calls && (run->chosen.empty() || !ends(run->chosen.back()))) {
            const std::span<const Index> ids =
                run->chosen.empty() ? std::span(request.prompt) : std::span<const Index>(&run->chosen.back(), 1);
            co_await run->inference.feed(ids, shared);
            run->chosen.push_back(
                choose_token(run->inference.logits(), request.setup.sampling, std::ssize(run->inference.ids())));
        }
        run->request.calls = std::ssize(run->chosen);
        co_return run;
    }

    std::vector<const Run*> at_hand_;
    std::vector<RunPtr> baselines_;
};

}  // namespace

Steps<RunPtr> execute(const Request& request, const Run* earlier) {
    Executor executor(earlier);
    co_return co_await executor.compared(request, false);
}

Steps<Inference> run_with_plan(const Run& run, const Plan& plan) {
    Setup setup = run.request.setup;
    setup.plan = plan;
    Inference other = co_await setup.start(run.trace().weights());
    for (Index call = 0; call < run.request.calls; ++call) co_await other.feed(run.fed_in(call));
    co_return other;
}

Index Run::call_of(Index position) const {
    return std::max<Index>(0, position + 1 - std::ssize(request.prompt));
}

Index Run::answer_after(Index position) const {
    if (position + 1 >= std::ssize(request.prompt)) return chosen[call_of(position)];
    return choose_token(trace()[graph().calls[0].logits].row(position), {}, 0);
}

std::optional<Index> Run::right_answer_after(Index position) const {
    if (!source().task) return std::nullopt;
    return source().task->right_answer(std::span(inference.ids()).first(position + 1));
}

std::vector<Index> Run::whole_right_answer() const {
    std::vector<Index> ids = request.prompt;
    std::vector<Index> answer;
    while (const std::optional<Index> next = source().task->right_answer(ids)) {
        answer.push_back(*next);
        ids.push_back(*next);
        if (source().task->is_complete(ids)) break;
    }
    return answer;
}

std::shared_ptr<const std::vector<float>> Run::chances_after(Index position) const {
    return remember(fmt::format("chances after {}", position), [&] {
        const CallRecord& call = graph().calls[call_of(position)];
        return sampling_chances(trace()[call.logits].row(position - call.tokens.first), request.setup.sampling);
    });
}

std::optional<Index> Run::ending_call() const {
    const auto end = std::ranges::find_first_of(chosen, source().model.end_tokens);
    return end == chosen.end() ? std::nullopt : std::optional(end - chosen.begin());
}

std::string Run::why_finished() const {
    if (request.setup.backward) return "The backward pass ends this run. To decode, turn it off in the settings.";
    if (request.stops_at(chosen.back()))
        return "The model chose its end token. To go on, turn off “Stop at end token” in the settings.";
    std::vector<Index> text = inference.ids();
    text.push_back(chosen.back());
    if (spec().positions == Positions::Learned && std::ssize(text) > spec().max_positions) {
        return fmt::format("This model has learned positions for {} only.", counted(spec().max_positions, "token"));
    }
    if (source().task && source().task->is_complete(text)) return "The answer is complete.";
    if (std::ssize(text) > limits::tokens) return fmt::format("The limit is {}.", counted(limits::tokens, "token"));
    return {};
}

Provenance provenance_of(const Run& run) {
    const NamedModel& source = run.source();
    if (source.origin == NamedModel::Origin::Untrained) {
        return {"Untrained",
                fmt::format(
                    "These weights are random, from seed {}: the arithmetic is real, and the predictions mean nothing.",
                    run.request.setup.seed)};
    }
    if (!run.altered.empty()) {
        return {"Partly untrained",
                fmt::format("The stored weights do not fill this shape. Cut, or filled with random numbers: {}{}.",
                            run.altered.front(),
                            run.altered.size() > 1 ? fmt::format(" and {} more", run.altered.size() - 1) : "")};
    }
    if (run.request.setup.stepped)
        return {"After one step",
                "The weights have taken one step to lower this prompt's loss. The stored model is as it was."};
    if (const Index snapshot = run.request.setup.snapshot; snapshot > 0) {
        const Index step = snapshots_of(source)[snapshot - 1].step;
        return {"At step " + grouped(step),
                fmt::format("A snapshot: the weights as they were after {} of training.", counted(step, "step"))};
    }
    if (run.spec() != source.model.spec) {
        return {"Trained for other wiring",
                "These weights were trained with other settings. A worse answer here says nothing about how well this "
                "wiring can learn."};
    }
    if (!source.model.training) return {"Checkpoint", "The weights are those of " + source.name + ".", true};
    const TrainingRecord& record = *source.model.training;
    return {"Trained",
            fmt::format("Trained for {} from seed {}. On fresh examples it scored {:.1f}% {}.",
                        counted(record.steps, "step"), record.seed, 100 * record.accuracy,
                        source.task ? source.task->accuracy_note : "of tokens"),
            true};
}

}  // namespace blockscope
