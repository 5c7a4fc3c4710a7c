#include "engine/cost/lanes.h"
#include "engine/interpret/misreading.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

Spec eight_head_spec(Random& random, Block block) {
    Spec spec = random_spec(random);
    spec.block = block;
    spec.heads = 8;
    spec.kv_heads = Index{1} << random.below(4);
    return spec;
}

/// The porting bug done by hand: deals the columns out shard by shard, then cuts the result at the global widths.
void deal_and_cut(Weights& weights, const std::vector<std::string>& names, Index shards) {
    std::vector<Tensor> matrices;
    for (const std::string& name : names) matrices.push_back(*weights.at(name));
    for (Index row = 0; row < matrices[0].shape.rows.size; ++row) {
        std::vector<float> stored;
        for (Index shard = 0; shard < shards; ++shard) {
            for (const Tensor& matrix : matrices) {
                const Index share = matrix.shape.columns.size / shards;
                for (const float value : matrix.view().row(row).subspan(shard * share, share)) stored.push_back(value);
            }
        }
        auto next = stored.begin();
        for (Tensor& matrix : matrices) {
            for (float& value : matrix.mutable_view().row(row)) value = *next++;
        }
    }
    for (std::size_t i = 0; i < names.size(); ++i) weights[names[i]] = std::make_shared<Tensor>(matrices[i]);
}

}  // namespace

TEST_CASE("Sharded logits match one device's, with the expected all-reduces", "[hardware]") {
    const Block block = GENERATE(Block::Serial, Block::Parallel, Block::ParallelTwoNorms);
    for (Index seed = 0; seed < 12; ++seed) {
        Random random(seed, "shards");
        const Spec spec = eight_head_spec(random, block);
        Plan plan = random_plan(random, spec);
        plan.devices = 1;
        const Inference whole = run_text(spec, plan);
        REQUIRE(whole.graph().count(whole.graph().calls[0].nodes, Part::AllReduce) == 0);
        for (const Index devices : {2, 4, 8}) {
            CAPTURE(block, seed, devices);
            plan.devices = devices;
            const Inference split = run_text(spec, plan);
            for (Index call = 0; call < 3; ++call) REQUIRE(largest_gap(split.logits(call), whole.logits(call)) < 1e-4);
            const Index per_block = block == Block::Serial || spec.sandwich_norms ? 2 : 1;
            REQUIRE(split.graph().count(split.graph().calls[0].nodes, Part::AllReduce) ==
                    per_block * spec.executed_layers());
        }
    }
}

TEST_CASE("Output biases are added once, however many devices there are", "[hardware]") {
    const Spec spec{.block = GENERATE(Block::Serial, Block::Parallel), .biases = {true, true, true}};
    Weights weights = fit_weights(spec, {}, 1).finish().weights;
    for (const char* name : {"layer1.attn.o.weight", "layer1.ffn.down.weight"}) {
        weights[name] = std::make_shared<Tensor>(weights[name]->shape);
    }
    Inference run(spec, {.devices = 4}, weights);
    run.feed(std::vector<Index>{3}).finish();
    std::vector<float> expected;
    for (const float value : values_of(run, "embed")) {
        expected.push_back(value + weights["layer1.attn.o.bias"]->values[expected.size()] +
                           weights["layer1.ffn.down.bias"]->values[expected.size()]);
    }
    CHECK(largest_gap(values_of(run, "pass1.layer1.resid_post"), expected) < 1e-6);
}

TEST_CASE("Lanes hold each step once, and an all-reduce moves what a ring would", "[hardware]") {
    using enum Stretch::Kind;
    const Block block = GENERATE(Block::Serial, Block::Parallel);
    GraphBuilder builder({.block = block}, {.devices = 4});
    const BlockRecord& record = builder.add_call({0, 3}).blocks[0];
    const Graph& graph = builder.graph();

    std::vector<Stretch::Kind> kinds;
    std::vector<NodeId> steps;
    for (const Stretch& stretch : block_lanes(graph, record)) {
        kinds.push_back(stretch.kind);
        REQUIRE(stretch.lanes.size() == (stretch.kind == Sharded ? 4 : 1));
        for (Index lane = 0; lane < std::ssize(stretch.lanes); ++lane) {
            for (const NodeId id : stretch.lanes[lane]) {
                CHECK(graph[id].place.device == (stretch.kind == Sharded ? lane : -1));
                steps.push_back(id);
            }
        }
        if (stretch.kind != AllReduce) continue;
        // 3 × 32 values of 4 bytes, in chunks of 96 bytes; each device sends one in each of 6 hops.
        const RingTraffic ring = ring_traffic(graph[stretch.lanes[0][0]], 4);
        CHECK(std::tuple{ring.tensor_bytes, ring.hops, ring.total_bytes} == std::tuple{384, 6, 4 * 6 * 96});
        CHECK(ring.bytes_per_device == 6 * 96);
    }
    std::vector expected{Replicated, Sharded, AllReduce, Replicated};
    if (block == Block::Serial) expected.insert(expected.end(), {Sharded, AllReduce, Replicated});
    CHECK(kinds == expected);

    std::vector<NodeId> all_steps = graph.steps;
    std::erase_if(all_steps, [&](NodeId id) { return !record.nodes.contains(id); });
    std::ranges::sort(steps);
    CHECK(steps == all_steps);
}

TEST_CASE("Ignoring shards is the same as permuting the weights", "[hardware]") {
    const Spec spec{.block = GENERATE(Block::Serial, Block::Parallel, Block::ParallelTwoNorms),
                    .kv_heads = GENERATE(1, 4),
                    .activation = Activation::SwiGlu,
                    .biases = {true, true, true}};
    const Index devices = GENERATE(2, 4);
    const Projection projection = GENERATE(Projection::Separate, Projection::Fused);
    CAPTURE(spec.block, spec.kv_heads, devices, projection);

    Weights permuted = fit_weights(spec, {}, 1).finish().weights;
    for (const std::string suffix : {".weight", ".bias"}) {
        std::vector<std::string> names{"attn.q", "attn.k", "attn.v"};
        if (spec.block == Block::Parallel) names.insert(names.end(), {"ffn.gate", "ffn.up"});
        for (std::string& name : names) name = std::string("layer1.").append(name).append(suffix);
        deal_and_cut(permuted, names, devices);
    }
    Inference by_hand(spec, {}, permuted);
    by_hand.feed(std::vector<Index>{3, 1, 6, 2}).finish();

    const Inference correct = run_text(spec, {.projection = projection}, 0);
    Plan plan{.projection = projection, .devices = devices, .port = Port::IgnoreShards};
    const Inference wrong = run_text(spec, plan, 0);
    CHECK(largest_gap(wrong.logits(), by_hand.logits()) < 1e-4);
    CHECK(largest_gap(wrong.logits(), correct.logits()) > 0.1);

    for (const MisreadRun& run : misread_runs(spec, devices)) {
        const auto first_row = [&](const Weights& weights, const ColumnRun& of) {
            const Tensor& matrix = *weights.at(std::string("layer1.").append(matrix_name(of.matrix)) + ".weight");
            return matrix.view().row(0).subspan(of.columns.first, of.columns.size);
        };
        CHECK(largest_gap(first_row(correct.trace().weights(), run.stored), first_row(permuted, run.read)) == 0);
    }

    plan.devices = 1;
    CHECK(largest_gap(run_text(spec, plan, 0).logits(), correct.logits()) == 0);
}

TEST_CASE("The columns that land in the wrong role match a hand count", "[hardware]") {
    // stored  q q k k v v f f f f q q k k v v f f f f
    // read    q q q q k k k k v v v v f f f f f f f f
    const Spec spec{.block = Block::Parallel, .heads = 2, .kv_heads = 2, .head_width = 2, .ffn_width = 8};
    CHECK(count_columns(misread_runs(spec, 2), Landing::WrongRole) == 14);
    CHECK(count_columns(misread_runs(spec, 2), Landing::Right) == 6);
    CHECK(count_columns(misread_runs(spec, 1), Landing::Right) == 20);

    // stored  q0 k0 v0 q1 k1 v1 q2 k2 v2 q3 k3 v3: q1, k1, k2 and v2 keep their role and lose their place.
    const Spec narrow{.head_width = 1};
    CHECK(count_columns(misread_runs(narrow, 4), Landing::WrongColumn) == 4);
}
