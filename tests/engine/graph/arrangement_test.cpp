#include <set>

#include "engine/graph/run_limits.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("Every arrangement of the work gives the same logits") {
    const int seed = GENERATE(range(0, 120));
    CAPTURE(seed);
    Random random(seed);
    const Spec spec = random_varied_spec(random);
    const Plan plan = random_plan(random, spec);
    const Inference base = run_text(spec, plan);
    const auto gap_with = [&](const auto& change) {
        Plan other = plan;
        change(other);
        const Inference run = run_text(spec, other);
        return std::max(largest_gap(base.logits(0), run.logits(0)), largest_gap(base.logits(), run.logits()));
    };

    CHECK(gap_with([](Plan& p) { p.head_mode = p.head_mode == HeadMode::Loop ? HeadMode::Batched : HeadMode::Loop; }) <
          1e-4);
    CHECK(gap_with([](Plan& p) {
              p.projection = p.projection == Projection::Fused ? Projection::Separate : Projection::Fused;
          }) < 1e-4);
    CHECK(gap_with([](Plan& p) { p.devices = 1; }) < 1e-4);
    if (plan.cache == CachePolicy::PerPass || spec.loops == 1)
        CHECK(gap_with([](Plan& p) { p.use_cache = false; }) < 1e-4);
}

TEST_CASE("Every value of an earlier call reads as it did when that call was the latest") {
    const int seed = GENERATE(range(0, 60));
    CAPTURE(seed);
    Random random(seed);
    const Spec spec = random_varied_spec(random);
    const Plan plan = random_plan(random, spec);
    const Index call = 1 + random.below(4);
    std::vector<Intervention> edits;
    if (coin(random)) edits.push_back(set_cell("pass1.layer1.attn.k_cache", {0, 4, 1}, 9));
    const Inference then = run_text(spec, plan, call, edits);
    Inference later = then;
    for (Index id = 0; id < 3; ++id) later.feed(std::vector<Index>{id}).finish();

    double gap = 0;
    for (NodeId id = std::ssize(then.graph().nodes) - 1; id >= 0; --id)
        gap = std::max(gap, largest_gap(later.trace()[id].values(), then.trace()[id].values()));
    CHECK(gap == 0);
}

TEST_CASE("The arrangements are different graphs") {
    const auto matmuls = [](const Plan& plan, Block block) {
        const Inference run = run_text(Spec{.block = block}, plan, 0);
        return std::count_if(run.graph().nodes.begin(), run.graph().nodes.end(),
                             [](const Node& node) { return node.place.layer == 0 && node.op->kind() == "matmul"; });
    };
    CHECK(matmuls({}, Block::Serial) == 6);
    CHECK(matmuls({.head_mode = HeadMode::Loop}, Block::Serial) == 4 * 3 + 3);
    CHECK(matmuls({.projection = Projection::Fused}, Block::Serial) == 4);
    CHECK(matmuls({.projection = Projection::Fused}, Block::ParallelTwoNorms) == 4);
    CHECK(matmuls({.projection = Projection::Fused}, Block::Parallel) == 3);
}

TEST_CASE("Names are unique in a call, every weight is used, and the cache holds what the formula says") {
    const int seed = GENERATE(range(0, 120));
    CAPTURE(seed);
    Random random(seed);
    const Spec spec = random_spec(random);
    const Plan plan = random_plan(random, spec);
    const Inference run = run_text(spec, plan);
    const Graph& graph = run.graph();

    Index parameters = 0;
    std::set<std::pair<Index, std::string>> seen;
    for (const Node& node : graph.nodes) {
        seen.emplace(node.place.call, node.name);
        if (node.part == Part::Weight) parameters += node.shape.size();
    }
    CHECK(seen.size() == graph.nodes.size());
    CHECK(parameters == count_parameters(spec));

    for (Index call = 0; call < 3; ++call) {
        const Index tokens = spec.window > 0 ? std::min(spec.window, 4 + call) : 4 + call;
        const Index copies = plan.cache == CachePolicy::PerPass ? spec.loops : 1;
        const Index layers = copies * spec.layers + spec.prelude_layers + spec.coda_layers;
        CHECK(graph.cached_values(call) ==
              layers * 2 * std::max(spec.kv_heads, plan.devices) * spec.head_width * tokens);
    }
}

TEST_CASE("A shared cache keeps the pass that its policy names") {
    const Spec spec{.loops = 3};
    const auto kept = [&](CachePolicy policy) {
        const Inference run = run_text(spec, {.cache = policy}, 0);
        const auto values = run.trace()[run.graph().calls[0].cache[0].node].values();
        return std::vector<float>(values.begin(), values.end());
    };
    const Inference per_pass = run_text(spec, {}, 0);
    const auto first = values_of(per_pass, "pass1.layer1.attn.k_rotated");
    const auto second = values_of(per_pass, "pass2.layer1.attn.k_rotated");
    const auto last = values_of(per_pass, "pass3.layer1.attn.k_rotated");
    std::vector<float> mean;
    for (std::size_t i = 0; i < first.size(); ++i) mean.push_back((first[i] + second[i] + last[i]) / 3);

    CHECK(largest_gap(kept(CachePolicy::First), first) == 0);
    CHECK(largest_gap(kept(CachePolicy::Last), last) == 0);
    CHECK(largest_gap(kept(CachePolicy::Mean), mean) < 1e-6);
    CHECK(largest_gap(run_text(spec, {.cache = CachePolicy::Last}).logits(), run_text(spec, {}).logits()) > 1e-2);
}

TEST_CASE("Muted attention reaches the block's own FFN only when the block is serial") {
    const Block block = GENERATE(Block::Serial, Block::Parallel, Block::ParallelTwoNorms);
    const std::string part = GENERATE("layer1.attn", "layer1.attn.head2");
    Plan plan{.head_mode = GENERATE(HeadMode::Loop, HeadMode::Batched),
              .projection = GENERATE(Projection::Separate, Projection::Fused),
              .devices = GENERATE(1, 2)};
    const Spec spec{.block = block, .loops = 2};
    const Inference whole = run_text(spec, plan, 0);
    plan.mute = {part};
    const Inference muted = run_text(spec, plan, 0);
    const auto gap = [&](std::string_view name) { return largest_gap(values_of(whole, name), values_of(muted, name)); };

    CHECK(gap("pass1.layer1.attn.out") > 1e-2);
    CHECK((block == Block::Serial ? gap("pass1.layer1.ffn.out") > 1e-2 : gap("pass1.layer1.ffn.out") == 0));
    CHECK(gap("pass2.layer1.ffn.out") > 1e-2);
}

TEST_CASE("A part muted in one pass still runs in the others") {
    const Inference run = run_text(Spec{.loops = 2}, {.mute = {"pass2.layer1.ffn"}}, 0);
    const std::vector<float> zeros(Index{4} * 32);
    CHECK(largest_gap(values_of(run, "pass1.layer1.ffn.out"), zeros) > 0.1);
    CHECK(largest_gap(values_of(run, "pass2.layer1.ffn.out"), zeros) == 0);
}

TEST_CASE("A part that the model lacks cannot be muted") {
    const std::string part = GENERATE("layer2.attn", "layer0.ffn", "layer1.attn.head5", "pass2.layer1.ffn", "layer1",
                                      "layer01.ffn", "layer1.ffn.head1", "coda.layer1.ffn", "pass1.attn", "attn");
    CHECK_THROWS_WITH(validate(Spec{}, Plan{.mute = {part}}), Catch::Contains(part));
}

TEST_CASE("The estimate of a run is close to what it records") {
    const int seed = GENERATE(range(0, 30));
    CAPTURE(seed);
    Random random(seed);
    Spec spec = random_varied_spec(random);
    spec.width = 128;
    Plan plan = random_plan(random, spec);
    plan.use_cache = coin(random);
    const Inference run = run_text(spec, plan, 9);
    double bytes = 0;
    for (const Node& node : run.graph().nodes) bytes += node.part == Part::Weight ? 0 : 4.0 * node.shape.size() + 512;

    const RunEstimate estimate = estimate_run(spec, plan, 4, 10);
    CHECK(estimate.trace_bytes == Approx(bytes).epsilon(0.2));
    CHECK(estimate.flops == Approx(run.graph().flops(Range{0, std::ssize(run.graph().nodes)})).epsilon(0.05));
}

TEST_CASE("Runs past a limit are refused with the limit and the value") {
    using Catch::Contains;
    CHECK_THROWS_WITH(check_run_limits(Spec{.loops = 65}, {}, 4, 1), Contains("65") && Contains("64"));
    CHECK_THROWS_WITH(check_run_limits(Spec{.layers = 129}, {}, 4, 1), Contains("129") && Contains("128"));
    CHECK_THROWS_WITH(check_run_limits(Spec{}, {}, 2048, 2), Contains("2,049") && Contains("2,048"));
    CHECK_THROWS_WITH(check_run_limits(Spec{.width = 30000, .ffn_width = 30000}, {}, 4, 1), Contains("600M"));
    CHECK_THROWS_WITH(check_run_limits(Spec{.layers = 128, .loops = 64}, {}, 2048, 1), Contains("2 GiB"));
    CHECK_NOTHROW(check_run_limits(Spec{}, {}, 2048, 1));
}
