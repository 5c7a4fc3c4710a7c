#include "app/session/analyses/sweep_map.h"

#include <fmt/core.h>

#include "app/session/analyses/why.h"
#include "app/session/compare/interventions.h"
#include "app/session/models/memory.h"
#include "app/session/runs/prompts.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The prompt's run and then the source's.
using SweepRuns = std::vector<Inference>;

Steps<SweepRuns> make_sweep_runs(const Run& run, const std::vector<Index>& source) {
    const Setup setup = run.request.setup.without_interventions();
    const Index bytes =
        (source.empty() ? 2 : 3) * estimate_run(setup.spec, setup.plan, std::ssize(run.request.prompt), 1).trace_bytes;
    if (bytes > limits::trace_bytes)
        throw InputError("The runs of this sweep would together pass the trace limit of 2 GiB. Use fewer tokens.");
    require_memory(bytes, "This sweep", "Use fewer tokens.");
    SweepRuns runs;
    runs.reserve(2);
    co_await runs.emplace_back(setup.spec, setup.plan, run.trace().weights()).feed(run.request.prompt, &run.inference);
    if (!source.empty()) co_await runs.emplace_back(setup.spec, setup.plan, run.trace().weights()).feed(source);
    co_return runs;
}

/// The model keeps a sweep's numbers, so they outlast the run. The traces that they come from end with it.
class SweepPieces {
public:
    SweepPieces(const View& view, const SweepQuestion& question, Index sites)
        : run_(view.run.shared_from_this()),
          source_(question.source),
          key_(fmt::format("{} {}; {}; {}; {}", question.metric.answer, question.metric.against.value_or(-1),
                           ids_text(run_->request.prompt), ids_text(source_),
                           run_->request.setup.without_interventions().key())) {
        // An op costs about as much time as this many FLOPs, beside its own.
        constexpr Index flops_an_op = 20'000;
        const Index each = run_->request.estimate.flops + flops_an_op * std::ssize(run_->graph().nodes);
        scheduler_ = view.scheduler_if(each > 200'000'000 / sites || !run_->request.is_quick());
    }

    /// `work` takes the runs. Unless it `may_start`, only a piece that is done is found.
    template <class Value, class Work>
    Finding<Value> ask(const std::string& topic, const std::string& piece, bool may_start, const Work& work) const {
        const ResultKey key{topic, piece + "; " + key_, 2048};
        ResultCache& kept = *run_->source().results;
        if (const std::optional<Finding<Value>> known = kept.known<Value>(key)) return *known;
        if (!may_start) return {};
        const Finding<SweepRuns> runs = run_->results.ask<SweepRuns>(
            scheduler_, {source_.empty() ? "ablation runs" : "patching runs", ids_text(source_), 1},
            [run = run_, source = source_] { return make_sweep_runs(*run, source); });
        if (!runs.current) return {.problem = runs.problem};
        return kept.ask<Value>(scheduler_, key, [work, held = runs.value] { return work(*held); });
    }

private:
    RunPtr run_;
    std::vector<Index> source_;
    std::string key_;
    Scheduler* scheduler_ = nullptr;
};

void fill_sweep_map(SweepMap& map, const View& view, const SweepQuestion& question) {
    constexpr Index sites_a_piece = 12;
    if (!question.source.empty())
        require_equal_length(view.run.source().model.vocabulary, view.run.request.prompt, question.source);
    const std::vector<Site> sites = sites_to_sweep(view.run.request, question.kind);
    const SweepPieces pieces(view, question, std::ssize(sites));
    const Metric metric = question.metric;

    const auto ends = pieces.ask<std::vector<SweepEnd>>("sweep ends", "", true, [metric](const SweepRuns& runs) {
        std::vector<SweepEnd> found;
        for (const Inference& run : runs) found.push_back({metric.of(run.logits()), choose_token(run.logits(), {}, 0)});
        return found;
    });
    map.problem = ends.problem;
    if (!ends.current) return;
    map.ends = *ends.value;
    for (Index first = 0; first < std::ssize(sites); first += sites_a_piece) {
        const std::vector some(sites.begin() + first,
                               sites.begin() + std::min<Index>(first + sites_a_piece, std::ssize(sites)));
        const auto values = pieces.ask<std::vector<double>>(
            "sweep", fmt::format("{} {}", first, static_cast<int>(question.kind)), view.scene.get(setting::sweeping),
            [some, metric](const SweepRuns& runs) {
                return sweep(runs[0], runs.size() > 1 ? &runs[1] : nullptr, some, metric);
            });
        map.problem = values.problem;
        if (!values.current) return;
        map.values.insert(map.values.end(), values.value->begin(), values.value->end());
    }
}

Index sites_a_block(const Request& request, Site::Kind kind) {
    return kind == Site::Kind::Head ? request.setup.spec.heads : std::ssize(request.prompt);
}

}  // namespace

std::vector<Site> sites_to_sweep(const Request& request, Site::Kind kind) {
    const Index columns = sites_a_block(request, kind);
    const Index count = request.setup.spec.executed_layers() * columns;
    if (count > max_sweep_sites) {
        throw InputError(fmt::format("This sweep would run the model {} times, over the limit of {}. Use fewer {}.",
                                     grouped(count), grouped(max_sweep_sites),
                                     kind == Site::Kind::Head ? "heads, layers or loops" : "tokens"));
    }
    std::vector<Site> sites(count);
    for (Index i = 0; i < count; ++i) sites[i] = {kind, i / columns, i % columns};
    return sites;
}

SweepMap sweep_map(const View& view, const SweepQuestion& question) {
    SweepMap map{view.run.spec().executed_layers(), sites_a_block(view.run.request, question.kind)};
    try {
        fill_sweep_map(map, view, question);
    } catch (const InputError& error) {
        map.problem = error.what();
    }
    return map;
}

Changes open_site(const View& view, const SweepQuestion& question, const Site& site) {
    Changes changes = clear_interventions();
    const std::string name = site_name(view.run.spec(), site);
    changes.push_back((question.source.empty() ? setting::mute : setting::patch).to(name));
    if (!question.source.empty() && !view.scene.has(setting::source_prompt))
        changes.push_back(source_prompt_of(view.run.source().model.vocabulary, question.source));
    changes.push_back(setting::logit.to(question.metric.answer));
    if (site.kind == Site::Kind::Head)
        std::ranges::copy(choose_head({site.block, site.number}), std::back_inserter(changes));
    return changes;
}

}  // namespace blockscope
