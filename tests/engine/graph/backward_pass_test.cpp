#include <set>

#include "engine/interpret/learning.h"
#include "engine/interpret/rewire.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("A weight's gradient is the slope of the loss, however the work is arranged") {
    const int seed = GENERATE(range(0, 30));
    CAPTURE(seed);
    Random random(seed);
    Spec spec = random_varied_spec(random);
    // Kinks and changes of expert have no slope to measure.
    spec.activation = coin(random) ? Activation::Gelu : Activation::SwiGlu;
    spec.experts.chosen = spec.has_experts() ? spec.experts.count : spec.experts.chosen;
    spec.experts.chosen_groups = spec.experts.groups;
    const Inference run = run_backward(spec, random_plan(random, spec));
    const Graph& graph = run.graph();
    const BackwardRecord& backward = graph.backward.value();
    CHECK(run.trace()[backward.loss].at({}) == Approx(prompt_loss(run)).epsilon(1e-5));

    std::set<std::string> names;
    for (const Node& node : graph.nodes) names.insert(node.name);
    CHECK(names.size() == graph.nodes.size());

    for (int draw = 0; draw < 4; ++draw) {
        const NodeId weight = graph[backward.updates.first + random.below(backward.updates.size)].mirror.of;
        const Cell cell{0, random.below(graph[weight].shape.rows.size), random.below(graph[weight].shape.columns.size)};
        constexpr float nudge = 0.002F;
        const auto loss_at = [&](float change) {
            return loss_with_weight(run, weight, cell, run.trace()[weight].at(cell) + change).finish();
        };
        INFO(graph[weight].name);
        CHECK(run.trace()[backward.gradient_of[weight]].at(cell) ==
              Approx((loss_at(nudge) - loss_at(-nudge)) / (2 * nudge)).margin(2e-3).epsilon(0.02));
    }
}

TEST_CASE("The stream carries the gradient past a block, and parallel branches get the same one") {
    Spec spec;
    spec.block = Block::Parallel;
    const Inference run = run_backward(spec);
    const std::span<const float> arriving = values_of(run, "grad.pass1.layer1.resid_post");
    CHECK(std::ranges::max(arriving) > 0);
    for (const std::string name :
         {"grad.pass1.layer1.attn.out", "grad.pass1.layer1.ffn.out", "grad.embed.via.pass1.layer1.resid_post"})
        CHECK(largest_gap(values_of(run, name), arriving) == 0);
}

TEST_CASE("A looped layer's gradient is the sum of those of the same layers unrolled") {
    Spec looped;
    looped.layers = 1;
    looped.loops = 2;
    looped.norm_between_passes = false;
    const Inference loop = run_backward(looped);

    Spec unrolled = looped;
    std::swap(unrolled.layers, unrolled.loops);
    Weights weights = loop.trace().weights();
    for (const auto& [name, tensor] : loop.trace().weights()) {
        if (name.starts_with("layer1.")) weights["layer2." + name.substr(7)] = tensor;
    }
    Inference stack(unrolled, {}, weights, {}, Descent{});
    stack.feed(loop.ids()).finish();

    const std::span<const float> first = values_of(stack, "grad.layer1.attn.v.weight");
    std::vector<float> sum(first.size());
    std::ranges::transform(first, values_of(stack, "grad.layer2.attn.v.weight"), sum.begin(), std::plus{});
    CHECK(largest_gap(values_of(loop, "grad.layer1.attn.v.weight.via.pass1.layer1.attn.v"), first) < 1e-6);
    CHECK(largest_gap(values_of(loop, "grad.layer1.attn.v.weight"), sum) < 1e-6);
}

TEST_CASE("A token whose probability rounds to 0 still has its loss") {
    Spec spec;
    spec.logit_scale = 400;
    const Inference run = run_backward(spec);
    REQUIRE(std::ranges::min(values_of(run, "loss.chance")) == 0);
    CHECK(values_of(run, "loss")[0] == Approx(prompt_loss(run)).epsilon(1e-5));
}
