#include "engine/interpret/sweep.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/interpret/logit_lens.h"
#include "engine/interpret/patching.h"
#include "engine/model/layers.h"

namespace blockscope {
namespace {

std::string site_stem(const std::string& block, Site::Kind kind) {
    return block + (kind == Site::Kind::Head ? ".attn.head" : ".resid_pre.token");
}

Intervention zeros_at(const Graph& graph, const Site& site) {
    const BlockRecord& block = graph.calls.front().blocks.at(site.block);
    if (site.kind == Site::Kind::Stream) return {graph[block.stream_in].name, {.rows = {site.number, 1}}, Zeros{}};
    const PlaneRef output = block.heads.at(site.number).output;
    return {graph[output.node].name, {.planes = {output.plane, 1}}, Zeros{}};
}

}  // namespace

std::string site_name(const Spec& spec, const Site& site) {
    return site_stem(block_names(spec).at(site.block), site.kind) + std::to_string(site.number + 1);
}

Site site_named(const Spec& spec, Index tokens, std::string_view name) {
    const std::string whole = (name.starts_with("layer") && spec.loops == 1 ? "pass1." : "") + std::string(name);
    const std::vector<std::string> blocks = block_names(spec);
    for (Index block = 0; block < std::ssize(blocks); ++block) {
        for (const Site::Kind kind : {Site::Kind::Head, Site::Kind::Stream}) {
            const std::string stem = site_stem(blocks[block], kind);
            const Index number = whole.starts_with(stem) ? parse_integer(whole.substr(stem.size())).value_or(0) : 0;
            if (number >= 1 && number <= (kind == Site::Kind::Head ? spec.heads : tokens))
                return {kind, block, number - 1};
        }
    }
    const Index last = spec.executed_layers() - 1;
    throw InputError(
        fmt::format("There is no \"{}\" to patch. In this run the last head is {}, and the last row of the "
                    "stream is {}.",
                    excerpt(name, 60), site_name(spec, {Site::Kind::Head, last, spec.heads - 1}),
                    site_name(spec, {Site::Kind::Stream, last, tokens - 1})),
        {{"patch", ""}});
}

Intervention patch_at(const Inference& source, const Site& site) {
    const Intervention place = zeros_at(source.graph(), site);
    return patch_from(source, place.tensor, place.slice).front();
}

Steps<std::vector<double>> sweep(const Inference& run, const Inference* source, std::vector<Site> sites,
                                 Metric metric) {
    const Graph& graph = run.graph();
    const CallRecord& call = graph.calls.front();
    const std::span<const Index> prompt = std::span(run.ids()).first(call.tokens.size);
    const std::optional base = BaseRun{graph, run.trace()};
    // The head is the largest matrix and only its last row is wanted, so it runs once, for all the sites.
    Tensor last_rows(matrix_shape({Axis::None, std::ssize(sites)}, graph[call.final_norm].shape.columns));
    for (Index i = 0; i < std::ssize(sites); ++i) {
        std::vector<Intervention> interventions = run.trace().interventions();
        interventions.push_back(source != nullptr ? patch_at(*source, sites[i]) : zeros_at(graph, sites[i]));
        Trace trace(run.trace().weights(), std::move(interventions));
        Steps<> rerun = trace.run_next(graph, prompt, base, call.final_norm);
        co_await rerun;
        std::ranges::copy(trace[call.final_norm].row(call.tokens.last()), last_rows.mutable_view().row(i).begin());
    }
    for (const NodeId id : head_steps(call)) {
        const TensorView rows = last_rows.view();
        last_rows = co_await run_node_on(graph[id], run.trace(), rows);
        for (const AppliedIntervention& edit : run.trace().applied()) {
            if (edit.node == id && edit.cells.rows.contains(call.tokens.last()))
                replace_slice(last_rows.mutable_view(), {.columns = edit.cells.columns}, edit.replacement);
        }
    }
    std::vector<double> values(sites.size());
    for (Index i = 0; i < std::ssize(sites); ++i) values[i] = metric.of(last_rows.view().row(i));
    co_return values;
}

}  // namespace blockscope
