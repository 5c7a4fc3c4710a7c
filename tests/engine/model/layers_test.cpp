#include "engine/model/layers.h"

#include "engine/cost/fusion.h"
#include "engine/formats/own_config.h"
#include "engine/interpret/residual.h"
#include "engine/interpret/rewire.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

LayerSet layers_typed(std::string_view text) {
    return LayerSet::parse(text, "layers");
}

}  // namespace

TEST_CASE("A list of layers reads as people type it") {
    for (const char* typed : {"2,5-7", " 5 - 7 ; 2 ", "[2, 5–7]", "2 5..7"})
        CHECK(layers_typed(typed).text() == "2,5-7");
    CHECK(layers_typed("None").empty());
    CHECK_THROWS_WITH(layers_typed("1,x"), Catch::Contains("layers has \"x\""));
    CHECK_THROWS_WITH(layers_typed("-3"), Catch::Contains("counted from 1"));
}

TEST_CASE("A set of layers holds what was added and not removed") {
    Random random(1, "sets");
    LayerSet set;
    std::array<bool, 12> held{};
    for (int step = 0; step < 300; ++step) {
        const Index first = random.below(12);
        const Range range{first, 1 + random.below(12 - first)};
        const bool adds = coin(random);
        adds ? set.add(range) : set.remove(range);
        std::fill_n(held.begin() + first, range.size, adds);
        for (Index layer = 0; layer < 12; ++layer) REQUIRE(set.contains(layer) == held.at(layer));
        REQUIRE(set.count({2, 7}) == std::count(held.begin() + 2, held.begin() + 9, true));
        REQUIRE(layers_typed(set.text()) == set);
    }
}

TEST_CASE("A range runs twice as a whole, and is then a loop") {
    Spec spec{.layers = 4, .rewiring = {.twice = layers_typed("2-3"), .skipped = layers_typed("4")}};
    CHECK(block_names(spec) == std::vector<std::string>{"pass1.layer1", "pass1.layer2", "pass1.layer3",
                                                        "pass1.layer2.again", "pass1.layer3.again"});

    spec.rewiring = {.twice = layers_typed("1-4")};
    CHECK(largest_gap(run_text(spec, {}).logits(), run_text({.layers = 4, .loops = 2}, {}).logits()) == 0);
    spec.coda_layers = 1;
    spec.rewiring.twice = layers_typed("4-5");
    CHECK_THROWS_WITH(validate(spec), Catch::Contains("layers 4 and 5 in one range"));
}

TEST_CASE("Any spec names its blocks as its graph does, and is saved and read back whole") {
    for (int seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Random random(seed, "layers");
        const Spec spec = random_varied_spec(random);
        GraphBuilder builder(spec, {});
        std::vector<std::string> names;
        for (const BlockRecord& block : builder.add_call({0, 2}).blocks) names.push_back(block.name);
        CHECK(names == block_names(spec));
        CHECK(std::ssize(names) == spec.executed_layers());
        CHECK(read_own_config(JsonValue::parse(write_own_config({spec}), "saved")).spec == spec);
    }
}

TEST_CASE("The graph reads every weight of the layers that run, and naming any other is an error") {
    for (int seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Random random(seed, "slots");
        Spec spec = random_varied_spec(random);
        spec.rewiring.skipped = {};
        GraphBuilder builder(spec, random_plan(random, spec));
        builder.add_call({0, 2});
        std::set<std::string> names;
        for (const Node& node : builder.graph().nodes) CHECK(names.insert(node.name).second);
        for (const WeightSlot& slot : weight_slots(spec)) CHECK(builder.graph().weights.contains(slot.name));
    }
    Emitter emitter({}, {});
    CHECK_THROWS_WITH(emitter.weight("layer1.attn.q.bias", Part::Query), Catch::Contains("layer1.attn.q.bias"));
}

TEST_CASE("Fully fused, a parallel block has two matmuls with weights and the same FLOPs") {
    const BlockCounts fused = count_block({.block = Block::Parallel}, {.projection = Projection::FullyFused}, {0, 5});
    CHECK(fused.weight_matmuls == 2);
    CHECK(fused.flops == count_block({.block = Block::Parallel}, {}, {0, 5}).flops);
    CHECK(count_block({}, {.projection = Projection::FullyFused}, {0, 5}).weight_matmuls == 4);
}

TEST_CASE("A write's size is the median of its lengths over the stream's") {
    Inference run({}, {}, fit_weights({}, {}, 1).finish().weights);
    run.feed(std::vector<Index>{3, 1, 6}).finish();
    std::vector<double> sizes(3);
    for (std::size_t token = 0; token < 3; ++token) {
        sizes[token] = vector_length(values_of(run, "pass1.layer1.ffn.out").subspan(32 * token, 32)) /
                       vector_length(values_of(run, "embed").subspan(32 * token, 32));
    }
    std::ranges::sort(sizes);
    CHECK(write_sizes(run).at(0).ffn == sizes[1]);
}
