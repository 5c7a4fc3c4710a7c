#include "engine/cost/cost.h"

#include "engine/cost/cost_formulas.h"
#include "engine/cost/units.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("cost and its closed formulas equal the count over the executed graph", "[cost]") {
    for (Index seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        Random random(seed, "cost");
        CostQuery query{seed % 4 == 0 ? random_spec(random) : random_varied_spec(random)};
        query.plan = random_plan(random, query.spec);
        query.plan.use_cache = random.below(5) > 0;
        query.cache_bits = Index{4} << random.below(4);
        const Index decoded = 1 + random.below(3);
        query.context = 4 + decoded;

        const Inference run = run_text(query.spec, query.plan, decoded);
        Plan per_pass = query.plan;
        per_pass.cache = CachePolicy::PerPass;
        GraphBuilder prefill(query.spec, per_pass);
        prefill.add_call({0, query.context});
        Index stored = 0;
        for (const auto& [name, tensor] : run.trace().weights())
            stored += name.ends_with("choice.bias") ? 0 : tensor->shape.size();

        const Cost cost = cost_of(query);
        REQUIRE(cost.parameters == stored);
        if (!query.spec.has_experts() && query.spec.rewiring.skipped.empty()) REQUIRE(cost.active_parameters == stored);
        REQUIRE(cost.decode_flops == run.graph().flops(run.graph().calls.back().nodes));
        REQUIRE(cost.cache_bytes == (run.graph().cached_values(decoded) * query.cache_bits + 7) / 8);
        REQUIRE(cost.peak_cache_bytes == (prefill.graph().cached_values(0) * query.cache_bits + 7) / 8);

        const CostFormulas formulas = cost_formulas(query);
        REQUIRE(formulas.parameters.result == cost.parameters);
        REQUIRE(formulas.decode_flops.result == cost.decode_flops);
        REQUIRE(formulas.cache_bytes.result == cost.cache_bytes);
        REQUIRE(formulas.peak_cache_bytes.result == cost.peak_cache_bytes);
    }
}

TEST_CASE("layers that differ have a term each, and a skipped one is stored but not active", "[cost]") {
    CostQuery query{{.layers = 6, .window = 4, .full_layers = LayerSet::parse("3,6", "")}, {}, 10};
    const Formula cache = cost_formulas(query).cache_bytes;
    CHECK(cache.with_symbols() ==
          "R·2·L_window·kv_heads·head_width·window·bytes + R·2·L_full·kv_heads·head_width·t·bytes");
    CHECK(cache.result == 2 * 32 * (4 * 4 + 2 * 10) * 2);
    CHECK_THAT(cost_notes(query).at(0), Catch::Contains("in 4 of the 6 layers"));

    const Index stored = cost_of(query).parameters;
    query.spec.rewiring.skipped.add({2, 1});
    CHECK(cost_of(query).parameters == stored);
    CHECK(cost_of(query).active_parameters == stored - (4096 + 8192 + 64));
    CHECK(cost_of(query).cache_bytes == 2 * 32 * (4 * 4 + 10) * 2);
}

TEST_CASE("the breakdown of a small model matches a hand count", "[cost]") {
    // Width 32, 4 heads of 8, FFN 128, 32 words, one layer run twice, 10 tokens.
    const Cost cost = cost_of({{.loops = 2}, {}, 10});
    std::vector<std::tuple<CostPart, Index, Index>> parts;
    for (const PartCost& each : cost.parts) parts.emplace_back(each.part, each.parameters, each.decode_flops);
    CHECK(parts == decltype(parts){{CostPart::Embedding, 1024, 0},
                                   {CostPart::Attention, 4096, 16384},
                                   {CostPart::Context, 0, 2560},
                                   {CostPart::Ffn, 8192, 32768},
                                   {CostPart::Norms, 96, 0},
                                   {CostPart::Head, 1024, 2048}});
}

TEST_CASE("copied KV heads count, and the formula says so", "[cost]") {
    const CostQuery query{{.kv_heads = 1}, {.devices = 4}, 10, 4};
    const Formula cache = cost_formulas(query).cache_bytes;
    CHECK(cache.with_symbols() == "R·2·L·kv_heads·head_width·t·copies·bits ÷ 8");
    CHECK(cache.with_numbers() == "1 × 2 × 1 × 1 × 8 × 10 × 4 × 4 ÷ 8");
    CHECK(cache.result == 320);
    CHECK_THAT(cost_notes(query).at(0), Catch::Contains("copies count"));
}

TEST_CASE("a million layers and loops are costed exactly, and what cannot be is refused", "[cost]") {
    CostQuery query{{.layers = 1'000'000, .loops = 1'000'000}};
    CHECK(cost_of(query).decode_flops == 1'000'000'000'000 * (2 * 12288 + 4 * 32) + 2048);
    query.context = 1'000'000;
    CHECK_THROWS_WITH(cost_of(query), Catch::Contains("overflow"));
    CHECK_THROWS_WITH(cost_formulas(query), Catch::Contains("overflow"));
    CHECK_THROWS_WITH(cost_of({.context = INT64_MAX}), Catch::Contains("overflow"));
    CHECK_THROWS_WITH(cost_of({.context = 0}), Catch::Contains("at least 1 token"));
    CHECK_THROWS_WITH(cost_of({.cache_bits = 0}), Catch::Contains("from 1 to 64"));
    CHECK_THROWS_WITH(cost_of({.plan = {.devices = 8}}), Catch::Contains("whole heads"));
}

TEST_CASE("amounts keep to one system of units", "[cost]") {
    CHECK(format_bytes(12'884'901'888) == "12 GiB");
    CHECK(format_decimal_bytes(12'884'901'888) == "12.9 GB");
    CHECK(format_bytes(0) == "0 B");
    CHECK(format_bytes(1023) == "1023 B");
    CHECK(format_bytes(1'048'575) == "1 MiB");
    CHECK(format_flops(32'816'234'496) == "32.8 GFLOP");
    CHECK(format_flops(999'999) == "1 MFLOP");
    CHECK(format_count(2'667'974'657) == "2.67B");
    CHECK(format_seconds(1.5e-6) == "1.5 µs");
}
