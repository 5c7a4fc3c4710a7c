#include "app/session/analyses/rewire_map.h"

#include <fmt/core.h>

#include "app/session/models/memory.h"
#include "app/session/runs/prompts.h"
#include "app/session/settings/layer_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/limits.h"

namespace blockscope {
namespace {

struct PlainScore {
    PromptScore score;
    std::vector<WriteSize> writes;
};

PromptScore score_prompt(const Inference& run) {
    const Index likeliest = choose_token(run.logits(0), {}, 0);
    return {prompt_loss(run), likeliest, sampling_chances(run.logits(0), {})[likeliest]};
}

Steps<Inference> run_plainly(const Run& run, Setup setup) {
    require_memory(2 * run.request.estimate.trace_bytes, "This sweep", "Use fewer tokens.");
    Inference plain(setup.spec, setup.plan, run.trace().weights());
    co_await plain.feed(run.request.prompt, &run.inference);
    co_return plain;
}

void fill_rewire_map(RewireMap& map, const View& view) {
    const RunPtr run = view.run.shared_from_this();
    check_rewire_sweep(run->request);
    Setup setup = run->request.setup.without_interventions();
    setup.spec.rewiring = {};
    const Index layers = setup.spec.distinct_layers();
    Scheduler* const scheduler =
        view.scheduler_if(!run->request.is_quick() || layers * std::ssize(run->graph().nodes) > 2000 ||
                          layers * run->request.estimate.flops > 50'000'000);

    const auto open =
        run->results.ask<PromptScore>(view.scheduler_if(!run->request.is_quick()), {"prompt score", "", 1},
                                      [run] { return score_prompt(run->inference); });
    if (open.current) map.open = *open.value;

    // The model keeps the numbers, so they outlast the run. The trace that they come from ends with it.
    ResultCache& kept = *run->source().results;
    const std::string key = fmt::format("{}; {}", ids_text(run->request.prompt), setup.key());
    const auto ask = [&]<class Work>(const ResultKey& piece, bool may_start, const Work& work) {
        using Value = ResultOf<Work, const Inference&>;
        if (const std::optional<Finding<Value>> known = kept.known<Value>(piece)) return *known;
        if (!may_start) return Finding<Value>{};
        const auto plain = run->results.ask<Inference>(scheduler, {"run to rewire", "", 1},
                                                       [run, setup] { return run_plainly(*run, setup); });
        if (!plain.current) return Finding<Value>{.problem = plain.problem};
        return kept.ask<Value>(scheduler, piece, [work, held = plain.value] { return work(*held); });
    };

    const auto plain = ask({"unrewired score", key, 16}, true, [](const Inference& each) {
        return PlainScore{score_prompt(each), write_sizes(each)};
    });
    map.problem = plain.problem;
    if (!plain.current) return;
    map.plain = plain.value->score;
    map.writes = plain.value->writes;
    for (Index layer = 0; layer < layers; ++layer) {
        const auto losses =
            ask({"rewired losses", fmt::format("{}; {}", layer, key), 1024}, view.scene.get(setting::sweeping),
                [layer](const Inference& each) { return layer_losses(each, layer); });
        map.problem = losses.problem;
        if (!losses.current) return;
        map.losses.push_back(*losses.value);
    }
}

}  // namespace

RewireMap rewire_map(const View& view) {
    RewireMap map;
    try {
        fill_rewire_map(map, view);
    } catch (const InputError& error) {
        map.problem = error.what();
    }
    return map;
}

Steps<std::array<double, 3>> layer_losses(const Inference& plain, Index layer) {
    std::array<double, 3> losses{};
    for (const Rewire how : all_rewires) {
        const double loss = co_await rewired_loss(plain, layer, how);
        losses.at(static_cast<std::size_t>(how)) = loss;
    }
    co_return losses;
}

void check_rewire_sweep(const Request& request) {
    require_loss(request.prompt);
    if (request.setup.stepped)
        throw InputError("A step depends on the wiring, so layers cannot be swept after one. Set stepped=off.",
                         {setting::stepped.reset()});
    if (2 * request.estimate.trace_bytes > limits::trace_bytes)
        throw InputError("A run and its rewired copy would together pass the trace limit of 2 GiB. Use fewer tokens.");
}

Changes changes_to_rewiring(const View& view, const Rewiring& rewiring) {
    Changes changes;
    for (const auto& declared :
         {setting::parallel_layers, setting::serial_layers, setting::twice_layers, setting::skipped_layers}) {
        const LayerSet& layers = rewiring.*declared.field;
        if (layers == view.run.spec().rewiring.*declared.field) continue;
        const bool is_own = layers == view.run.source().model.spec.rewiring.*declared.field;
        changes.push_back(is_own ? declared.reset() : declared.to(layers.empty() ? "none" : layers.text()));
    }
    return changes;
}

}  // namespace blockscope
