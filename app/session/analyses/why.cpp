#include "app/session/analyses/why.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/compare/comparison.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"

namespace blockscope {
namespace {

/// Null if work that is a few times that of the run fits in a frame.
Scheduler* scheduler_unless_small(const View& view) {
    const Run& run = view.run;
    return view.scheduler_if(run.request.estimate.flops > 20'000'000 || count_parameters(run.spec()) > 300'000 ||
                             run.spec().executed_layers() * run.spec().heads > 64);
}

Finding<LensGrid> ask_lens(const View& view, const std::string& topic, Range tokens, Index answer) {
    return view.run.results.ask<LensGrid>(scheduler_unless_small(view),
                                          {topic, fmt::format("{} {} {}", tokens.first, tokens.size, answer), 16},
                                          [run = view.run.shared_from_this(), tokens, answer] {
                                              return lens_grid(run->graph(), run->trace(), tokens, answer);
                                          });
}

Steps<Neighbourhood> work_out_neighbourhood(const Run& run, Index token) {
    constexpr Index whole_map = 128;
    constexpr Index local_map = 40;
    const TensorView table = run.trace()[run.graph().weights.at("embed.tokens")];
    Neighbourhood found;
    found.nearest =
        co_await nearest_embeddings(table, token, table.shape.rows.size <= whole_map ? whole_map : local_map);
    found.tokens.push_back(token);
    for (const Neighbour& neighbour : found.nearest) found.tokens.push_back(neighbour.token);
    // A map of every token stays as it is, whichever is chosen.
    if (std::ssize(found.tokens) == table.shape.rows.size) std::ranges::sort(found.tokens);
    found.map = map_embeddings(table, found.tokens);
    co_return found;
}

}  // namespace

const Run& untouched(const Run& run) {
    return run.with_baseline ? *run.with_baseline->other : run;
}

Metric chosen_metric(const View& view, Index fallback) {
    const auto known = [&](std::optional<Index> id) {
        return id && *id < view.run.spec().vocabulary ? id : std::nullopt;
    };
    const Index answer = known(view.scene.get(setting::logit)).value_or(fallback);
    const std::optional<Index> against = known(view.scene.get(setting::against));
    return {answer, against == answer ? std::nullopt : against};
}

Finding<std::vector<Attribution>> attribution(const View& view) {
    const Metric metric = chosen_metric(view, view.focus.logit);
    const Index call = view.focus.token_call;
    const Index row = view.focus.token_row;
    return view.run.results.ask<std::vector<Attribution>>(
        scheduler_unless_small(view),
        {"attribution", fmt::format("{} {} {} {}", call, row, metric.answer, metric.against.value_or(-1)), 16},
        [run = view.run.shared_from_this(), call, row, metric] {
            return attribute(run->inference, call, row, metric);
        });
}

std::optional<HeadChoice> chosen_head(const View& view) {
    std::optional<Index> block;
    if (view.scene.has(setting::step)) block = view.focus.block;
    if (const std::optional<Index> layer = view.scene.get(setting::chosen_layer))
        block = std::min(*layer, view.run.spec().executed_layers()) - 1;
    const bool has_head = view.scene.has(setting::head);
    HeadChoice best{block.value_or(0), view.focus.head};
    if (block && has_head) return best;

    const Finding<std::vector<Attribution>> parts = attribution(view);
    if (parts.waiting()) return std::nullopt;
    if (!parts.current) return best;
    double most = -std::numeric_limits<double>::infinity();
    for (const Attribution& part : *parts.value) {
        const bool allowed =
            part.head >= 0 && block.value_or(part.block) == part.block && (!has_head || part.head == view.focus.head);
        if (!allowed || !(part.value > most)) continue;
        most = part.value;
        best = {part.block, part.head};
    }
    return best;
}

Changes choose_head(HeadChoice choice) {
    return {setting::chosen_layer.to(choice.block + 1), setting::head.to(choice.head + 1)};
}

Finding<LensGrid> lens_over(const View& view, Range tokens) {
    return ask_lens(view, "lens", tokens, 0);
}

Finding<LensGrid> lens_at_token(const View& view) {
    return ask_lens(view, "lens at token", {view.focus.token, 1}, view.focus.logit);
}

Index head_probe_period(const Run& run) {
    const Index trained = run.source().task ? run.source().task->tokens : run.spec().max_positions;
    return probe_period(
        run.spec(), std::min(trained, run.spec().positions == Positions::Learned ? run.spec().max_positions : trained));
}

Finding<HeadScores> head_scores(const View& view) {
    const RunPtr run = view.run.shared_from_this();
    if (view.scene.is(setting::head_probe, HeadProbe::Prompt)) {
        return run->results.ask<HeadScores>(scheduler_unless_small(view), {"head scores"},
                                            [run] { return score_heads(run->inference); });
    }
    // They do not depend on the prompt, so the model keeps them.
    return run->source().results->ask<HeadScores>(view.scheduler, {"head scores", run->request.setup.key()}, [run] {
        const Index period = head_probe_period(*run);
        check_run_limits(run->spec(), run->plan(), std::max<Index>(1, 2 * period), 1);
        return score_heads_on_random_tokens(run->inference, period);
    });
}

Finding<Neighbourhood> neighbourhood(const View& view, Index token) {
    return view.run.results.ask<Neighbourhood>(
        scheduler_unless_small(view), {"neighbourhood", std::to_string(token), 16},
        [run = view.run.shared_from_this(), token] { return work_out_neighbourhood(*run, token); });
}

}  // namespace blockscope
