#include "app/session/runs/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/model_files/model_folder.h"
#include "app/session/compare/comparison.h"
#include "app/session/compare/side_b.h"
#include "app/session/models/memory.h"
#include "app/session/runs/prompts.h"
#include "app/session/scene/carried_models.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/interpret/sweep.h"
#include "engine/model/weight_limits.h"

namespace blockscope {
namespace {

/// Checks the source prompt, and gives it to the patches if there are any.
void prepare_patches(Request& request, const Scene& scene) {
    Setup& setup = request.setup;
    const std::vector<Index> source = source_prompt_ids(*request.source, scene);
    for (const Index id : source) {
        if (!Range{0, setup.spec.vocabulary}.contains(id)) {
            throw InputError(fmt::format("The source prompt has token id {}, and this model's ids run from 0 to {}.",
                                         id, setup.spec.vocabulary - 1));
        }
    }
    if (setup.patches.empty()) return;
    if (source.empty())
        throw InputError("A patch is taken from another prompt: set source_prompt too.", {setting::patch.reset()});
    require_equal_length(request.source->model.vocabulary, request.prompt, source);
    for (std::string& site : setup.patches)
        site = site_name(setup.spec, site_named(setup.spec, std::ssize(source), site));
    setup.patch_source = source;
}

/// Checks the snapshot and the backward pass, and allows for what that takes.
void prepare_learning(Request& request) {
    Setup& setup = request.setup;
    if (const Index kept = std::ssize(snapshots_of(*request.source)); setup.snapshot > kept) {
        throw InputError(
            kept == 0 ? "This model has no snapshots. A run keeps them only until the window that trained it closes."
                      : fmt::format("snapshot is {}, but this run kept {}.", setup.snapshot, kept),
            {setting::snapshot.reset()});
    }
    if (!setup.backward && !setup.stepped) return;
    require_loss(request.prompt);
    if (setup.backward && (!setup.edits.empty() || !setup.gains.empty() || !setup.patches.empty())) {
        throw InputError(
            "Gradients are not taken through an edit, a scaled norm or a patch. Muted parts are fine.",
            {setting::edits.reset(), setting::gains.reset(), setting::patch.reset(), setting::backward.reset()});
    }
    if (setup.stepped) setup.stepped_on = request.prompt;
    request.estimate = check_backward_limits(setup.spec, request.estimate);
}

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

bool Request::stops_at(Index token) const {
    return stop_at_end && std::ranges::count(source->model.end_tokens, token) > 0;
}

bool Request::is_quick() const {
    const Index runs = (setup.intervenes() ? 2 : 1) + (setup.patches.empty() ? 0 : 1);
    return estimate.flops < 300'000'000 / runs && estimate.trace_bytes < 20'000'000 / runs &&
           count_parameters(setup.spec) < 2'000'000 && (!side_b || !side_b->request || side_b->request->is_quick());
}

Request prepare(Library& library, const Scene& scene) {
    unpack_carried_models(library, scene);
    Request request{library.open(scene.get(setting::model))};
    const NamedModel& source = *request.source;
    if (source.origin == NamedModel::Origin::ConfigOnly) {
        throw InputError(
            fmt::format("{}: {}", source.name, why_no_weights(source.model).value_or(MissingWeights{}).message));
    }
    request.setup = configure(source.model.spec, scene);
    request.prompt = prompt_ids(source, scene);
    request.calls = request.setup.backward ? 1 : scene.get(setting::generate);
    request.stop_at_end = scene.get(setting::stop_at_end);
    if (request.prompt.empty()) throw InputError("The prompt is empty: give at least one token.");

    const Spec& spec = request.setup.spec;
    request.estimate = check_run_limits(spec, request.setup.plan, std::ssize(request.prompt), request.calls);
    const Index tokens = std::ssize(request.prompt) + request.calls - 1;
    if (spec.positions == Positions::Learned && tokens > spec.max_positions) {
        throw InputError(fmt::format("This model has learned positions for {}, and this run needs {}.",
                                     counted(spec.max_positions, "token"), tokens));
    }
    prepare_patches(request, scene);
    prepare_learning(request);
    const Index parameters = count_parameters(spec);
    const StoredParameters stored = stored_parameters(spec, source.model.weights);
    // A checkpoint that is yet to be read may be in half precision.
    const bool is_unread = source.origin == NamedModel::Origin::Pretrained && source.model.weights.empty();
    if (!is_unread) check_parameter_limits(parameters, parameters - stored.in_half);
    const Index new_weights = (parameters - stored.all) * Index{sizeof(float)};
    require_memory(request.estimate.trace_bytes + new_weights, "This run", "Use fewer tokens, layers or loops.");
    if (scene.has(setting::compare)) request.side_b = prepare_side_b(library, scene, request);
    return request;
}

Steps<RunPtr> execute(const Request& request, const Run* earlier) {
    Executor executor(earlier);
    co_return co_await executor.compared(request, false);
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
