#include "app/session/analyses/head_modes.h"

#include <cmath>

#include "app/session/analyses/result_cache.h"
#include "app/session/runs/part_traits.h"

namespace blockscope {
namespace {

/// From the queries to the concatenated heads.
Index head_steps(const Graph& graph, const BlockRecord& block) {
    Index steps = 0;
    for (NodeId id = block.nodes.first; id < block.nodes.end(); ++id) {
        const Node& node = graph[id];
        const bool makes_qkv = node.part == Part::Fused && node.role == Role::Attention;
        if (makes_qkv || traits_of(node).site == PartTraits::Site::Head || node.part == Part::Gather) ++steps;
    }
    return steps;
}

Inference run_in_other_mode(const Run& run) {
    Plan plan = run.plan();
    plan.head_mode = plan.head_mode == HeadMode::Loop ? HeadMode::Batched : HeadMode::Loop;
    Inference other(run.spec(), plan, run.trace().weights(), run.request.setup.interventions());
    other.feed(run.request.prompt);
    for (Index call = 1; call < run.request.calls; ++call) other.feed(std::span(run.chosen).subspan(call - 1, 1));
    return other;
}

Finding<Inference> other_mode(const Run& run, bool in_background) {
    return analyse<Inference>(
        run, "other head mode", "", in_background,
        [&run](const Inference* /*last*/, const std::stop_token& /*stop*/) { return run_in_other_mode(run); });
}

}  // namespace

bool head_modes_ready(const View& view) {
    // The time goes into arithmetic or, with many heads in a loop, into the number of ops.
    const bool slow = view.run.request.estimate.flops > 20'000'000 ||
                      view.run.spec().executed_layers() * view.run.spec().heads * view.run.request.calls > 200;
    return other_mode(view.run, slow).current;
}

std::optional<HeadModeComparison> compare_head_modes(const View& view) {
    const Run& run = view.run;
    if (!run.request.is_quick()) return std::nullopt;
    const auto other = other_mode(run, false).value;
    const BlockRecord& own_block = view.block();
    const BlockRecord& other_block = other->graph().calls[view.focus.call].blocks[view.focus.block];

    HeadModeComparison result{head_steps(run.graph(), own_block), head_steps(other->graph(), other_block)};
    if (run.plan().head_mode == HeadMode::Batched) std::swap(result.loop_steps, result.batched_steps);
    for (std::size_t device = 0; device < own_block.gathered.size(); ++device) {
        const std::span<const float> a = run.trace()[own_block.gathered[device]].values();
        const std::span<const float> b = other->trace()[other_block.gathered[device]].values();
        for (std::size_t i = 0; i < a.size(); ++i)
            result.largest_difference = std::max<double>(result.largest_difference, std::abs(a[i] - b[i]));
    }
    return result;
}

}  // namespace blockscope
