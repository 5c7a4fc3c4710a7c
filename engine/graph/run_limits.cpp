#include "engine/graph/run_limits.h"

#include <fmt/core.h>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/graph/single_block.h"
#include "engine/model/layers.h"
#include "engine/model/weight_limits.h"

namespace blockscope {
namespace {

/// A node's record, name, inputs and view, beside its values.
constexpr Index bytes_per_node = 512;

/// How often the model has a node of one layer's graph. What is outside the block counts with the `first` group alone.
Index times_in_run(const Spec& spec, const Plan& plan, const LayerGroup& group, bool first, const Node& node,
                   bool in_block) {
    if (in_block && node.is_weight()) return group.stored;
    if (node.part == Part::CacheWrite && plan.cache != CachePolicy::PerPass) return group.executed(spec.loops + 1);
    if (in_block) return group.executed(spec.loops);
    if (!first) return 0;
    return node.place.pass >= 0 || (node.part == Part::FinalNorm && spec.norm_between_passes) ? spec.loops : 1;
}

RunEstimate estimate_call(const Spec& spec, const Plan& plan, Range tokens, bool first_call) {
    RunEstimate total;
    const std::vector<LayerGroup> groups = layer_groups(spec);
    for (const LayerGroup& group : groups) {
        const GraphBuilder builder = single_block(group.spec, plan, tokens);
        const Graph& graph = builder.graph();
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            const Node& node = graph[id];
            if (node.part == Part::Weight || (node.is_weight() && !first_call)) continue;
            const Index times = times_in_run(spec, plan, group, &group == groups.data(), node,
                                             graph.calls[0].blocks[0].nodes.contains(id));
            const Index bytes = checked_sum(checked_product(node.shape.size(), Index{sizeof(float)}), bytes_per_node);
            total.trace_bytes = checked_sum(total.trace_bytes, checked_product(times, bytes));
            total.flops = checked_sum(total.flops, checked_product(times, graph.flops(id)));
        }
    }
    return total;
}

void refuse_over(Index limit, Index value, std::string_view what, std::vector<Fix> fixes = {}) {
    if (value <= limit) return;
    throw InputError(fmt::format("{} {} is over the limit of {} {}.", grouped(value), what, grouped(limit), what),
                     std::move(fixes));
}

}  // namespace

RunEstimate estimate_run(const Spec& spec, const Plan& plan, Index prompt_tokens, Index calls) {
    RunEstimate total = estimate_call(spec, plan, {0, prompt_tokens}, true);
    if (calls < 2) return total;
    const auto decode = [&](Index call) {
        const Index seen = prompt_tokens + call;
        return estimate_call(spec, plan, plan.use_cache ? Range{seen - 1, 1} : Range{0, seen}, false);
    };
    // A call's size is at most quadratic in its number, so Simpson's rule sums the calls closely.
    const RunEstimate first = decode(1);
    const RunEstimate middle = decode(calls / 2);
    const RunEstimate last = decode(calls - 1);
    for (const auto figure : {&RunEstimate::trace_bytes, &RunEstimate::flops}) {
        const Index mean = checked_sum(first.*figure, checked_product(4, middle.*figure), last.*figure) / 6;
        total.*figure = checked_sum(total.*figure, checked_product(mean, calls - 1));
    }
    return total;
}

RunEstimate check_backward_limits(const Spec& spec, const RunEstimate& forward) {
    // A weight has a gradient from each run of its layer, their sum and its update; a tensor has about two.
    const Index copies = checked_sum(checked_product(spec.loops, spec.rewiring.twice.empty() ? 1 : 2), 2);
    const Index bytes = checked_sum(checked_product(3, forward.trace_bytes),
                                    checked_product(copies, count_parameters(spec), Index{sizeof(float)}));
    if (bytes > limits::trace_bytes) {
        throw InputError(fmt::format(
            "With the backward pass the trace would take about {:.1f} GiB, over the limit of 2 GiB: it holds "
            "every weight's gradient and update. Use a smaller model or fewer tokens.",
            static_cast<double>(bytes) / 0x1p30));
    }
    return {bytes, checked_product(7, forward.flops)};
}

RunEstimate check_run_limits(const Spec& spec, const Plan& plan, Index prompt_tokens, Index calls) {
    validate(spec, plan);
    refuse_over(limits::loops, spec.loops, "loops", {{"loops", std::to_string(limits::loops)}});
    refuse_over(limits::layers, spec.distinct_layers(), "layers");
    refuse_over(limits::tokens, checked_sum(prompt_tokens, calls - 1), "tokens");
    check_parameter_limits(count_parameters(spec));
    // Heads in a loop are nodes of their own, so with very many even one block's graph is too large to build.
    if (plan.head_mode == HeadMode::Loop) refuse_over(16384, spec.heads, "heads in a loop", {{"head_mode", "batched"}});

    const RunEstimate estimate = estimate_run(spec, plan, prompt_tokens, calls);
    if (estimate.trace_bytes > limits::trace_bytes) {
        throw InputError(
            fmt::format("The trace of this run would take about {:.1f} GiB, over the limit of 2 GiB. Use fewer "
                        "tokens, layers or loops.{}",
                        static_cast<double>(estimate.trace_bytes) / 0x1p30,
                        plan.projection != Projection::Separate || plan.devices > 1
                            ? " Fused or split weights are copies, and count too."
                            : ""));
    }
    return estimate;
}

}  // namespace blockscope
