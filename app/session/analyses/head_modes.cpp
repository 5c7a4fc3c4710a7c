#include "app/session/analyses/head_modes.h"

#include <cmath>

#include "app/session/results/result_cache.h"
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

}  // namespace

Finding<HeadModeComparison> compare_head_modes(const View& view) {
    const Run& run = view.run;
    if (!run.request.is_quick()) return {.problem = "Too large to run both ways for comparison."};
    // The time goes into arithmetic or, with many heads in a loop, into the number of ops.
    const bool slow = run.request.estimate.flops > 20'000'000 ||
                      run.spec().executed_layers() * run.spec().heads * run.request.calls > 200;
    Plan plan = run.request.setup.plan;
    plan.head_mode = plan.head_mode == HeadMode::Loop ? HeadMode::Batched : HeadMode::Loop;
    const Finding<Inference> found =
        run.results.ask<Inference>(view.scheduler_if(slow), {"other head mode"},
                                   [held = run.shared_from_this(), plan] { return run_with_plan(*held, plan); });
    if (!found.current) return {.problem = found.problem};
    const Inference* other = found.value.get();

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
    return {std::make_shared<HeadModeComparison>(result), true};
}

}  // namespace blockscope
