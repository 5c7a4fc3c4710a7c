#include "engine/cost/catalogue.h"

#include "app/platform/files.h"
#include "engine/cost/cost_formulas.h"
#include "engine/cost/miniature.h"
#include "engine/cost/schedule.h"
#include "engine/graph/single_block.h"
#include "engine/model/layers.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

Catalogue shipped_catalogue() {
    return parse_catalogue(read_text_file(BLOCKSCOPE_TEST_DIR "/../assets/catalogue.json"));
}

CostQuery query_for(const CatalogueEntry& entry, Index context) {
    return {.spec = entry.spec, .context = context};
}

}  // namespace

TEST_CASE("The catalogue's totals follow from its shapes", "[catalogue]") {
    const Catalogue catalogue = shipped_catalogue();
    const std::map<std::string, Index> exact{{"gpt2", 124'439'808},
                                             {"llama-2-7b", 6'738'415'616},
                                             {"llama-3-8b", 8'030'261'248},
                                             {"mistral-7b", 7'241'732'096},
                                             {"qwen2.5-7b", 7'615'616'512},
                                             {"gpt-j-6b", 6'050'882'784},
                                             {"gpt-neox-20b", 20'554'567'680},
                                             {"pythia-70m", 70'426'624},
                                             {"falcon-7b", 6'921'720'704},
                                             {"falcon-40b", 41'303'293'952},
                                             {"phi-2", 2'779'683'840},
                                             {"command-r", 34'980'831'232},
                                             {"ouro-1.4b", 1'434'652'673},
                                             {"ouro-2.6b", 2'667'974'657},
                                             {"huginn", 3'564'976'800},
                                             {"deepseek-v3", 671'026'404'352},
                                             {"gpt-oss-20b", 20'914'757'184},
                                             {"qwen3-30b-a3b", 30'532'122'624},
                                             {"qwen3-8b", 8'190'735'360},
                                             {"gemma-3-1b", 999'885'952},
                                             {"phi-4", 14'659'507'200},
                                             {"command-r7b", 8'028'033'024},
                                             {"olmo-2-7b", 7'298'617'344},
                                             {"llama-3.2-1b", 1'235'814'400},
                                             {"llama-3.1-8b", 8'030'261'248},
                                             {"gemma-2-9b", 9'241'705'984},
                                             {"mixtral-8x7b", 46'702'792'704}};
    const std::map<std::string, double> billions{{"palm-8b", 8.63}, {"palm-62b", 62.50}, {"palm-540b", 540.35}};
    REQUIRE(catalogue.entries.size() == exact.size() + billions.size());

    for (const CatalogueEntry& entry : catalogue.entries) {
        CAPTURE(entry.name);
        const CostQuery query = query_for(entry, 1'000'000);
        const Cost cost = cost_of(query);
        if (exact.contains(entry.name)) {
            CHECK(cost.parameters == exact.at(entry.name));
        } else {
            CHECK(std::abs(static_cast<double>(cost.parameters) / 1e9 - billions.at(entry.name)) < 0.01);
        }
        const CostFormulas formulas = cost_formulas(query);
        CHECK(formulas.parameters.result == cost.parameters);
        CHECK(formulas.decode_flops.result == cost.decode_flops);
        CHECK(formulas.cache_bytes.result == cost.cache_bytes);
    }
}

TEST_CASE("Loops multiply Ouro's arithmetic and cache, and not its parameters", "[catalogue]") {
    CostQuery query = query_for(shipped_catalogue().at("ouro-2.6b"), 8192);
    const auto figures = [&] {
        const Cost cost = cost_of(query);
        return std::vector{cost.parameters, cost.decode_flops, cost.cache_bytes, cost.peak_cache_bytes};
    };
    CHECK(figures() == std::vector<Index>{2'667'974'657, 32'816'234'496, 12'884'901'888, 12'884'901'888});
    const Formula flops = cost_formulas(query).decode_flops;
    CHECK(flops.with_symbols() == "2·P_matmul + (R − 1)·2·P_stack + R·A(t)");
    CHECK(flops.with_numbers() == "2 × 2,566,914,048 + 3 × 2 × 2,466,250,752 + 4 × 3,221,225,472");

    query.plan.cache = CachePolicy::Last;
    CHECK(figures() == std::vector<Index>{2'667'974'657, 32'816'234'496, 3'221'225'472, 12'884'901'888});
    query.spec.loops = 1;
    CHECK(figures() == std::vector<Index>{2'667'974'657, 8'355'053'568, 3'221'225'472, 3'221'225'472});
}

TEST_CASE("A longest context is the one that the model's makers state, not a default of its config", "[catalogue]") {
    const Catalogue catalogue = shipped_catalogue();
    for (const char* name : {"deepseek-v3", "command-r"}) CHECK(catalogue.at(name).spec.max_positions == 128 * 1024);
}

TEST_CASE("Windows, latents, experts and adapters match hand calculations", "[catalogue]") {
    const Catalogue catalogue = shipped_catalogue();
    CHECK(cost_of(query_for(catalogue.at("mistral-7b"), 100'000)).cache_bytes == Index{2} * 32 * 8 * 128 * 4096 * 2);

    const Cost deepseek = cost_of(query_for(catalogue.at("deepseek-v3"), 1000));
    CHECK(deepseek.cache_bytes == 61 * 576 * 1000 * 2);
    CHECK(deepseek.parameters - deepseek.active_parameters == Index{58} * 248 * 3 * 7168 * 2048);
    // All that is active is multiplied, but for the embedding and the norms.
    const Index unmultiplied = 129280 * 7168 + 61 * (2 * 7168 + 1536 + 512) + 7168;
    CHECK(deepseek.decode_flops ==
          2 * (deepseek.active_parameters - unmultiplied) + Index{2} * 61 * 1000 * 128 * (576 + 512));

    const Index d = 5280;
    const Index layer = 2 * (4 * d * d + 3 * d * 17920) + 4 * 1000 * d;
    const Cost huginn = cost_of(query_for(catalogue.at("huginn"), 1000));
    CHECK(huginn.decode_flops == (2 + 32 * 4 + 2) * layer + 32 * 2 * (2 * d * d) + 2 * d * 65536);
    CHECK(huginn.cache_bytes == (2 + 32 * 4 + 2) * 2 * d * 1000 * 2);

    CostQuery two_norms = query_for(catalogue.at("gpt-j-6b"), 1);
    two_norms.spec.block = Block::ParallelTwoNorms;
    CHECK(cost_of(two_norms).parameters - 6'050'882'784 == 229'376);
}

TEST_CASE("The catalogue is filtered by wiring, newest first", "[catalogue]") {
    const Catalogue catalogue = shipped_catalogue();
    std::vector<std::string> looped;
    for (const CatalogueEntry* entry : catalogue.filtered(Wiring::Looped)) looped.push_back(entry->name);
    CHECK(looped == std::vector<std::string>{"ouro-2.6b", "ouro-1.4b", "huginn"});
    CHECK(catalogue.filtered(Wiring::Serial).size() == 16);
    CHECK(catalogue.filtered(Wiring::Parallel).size() == 11);
    CHECK(catalogue.filtered(std::nullopt).back()->name == "gpt2");
    CHECK(catalogue.at(" GPT2 ").title == "GPT-2");
    CHECK_THROWS_WITH(catalogue.at("ouro-2.6"), Catch::Contains("\"ouro-2.6b\""));
}

TEST_CASE("A miniature runs, and has its model's graph", "[catalogue]") {
    // The steps of each kind of layer, with what they read but for weights.
    const auto wiring = [](const Spec& spec) {
        std::vector<std::string> names;
        for (const LayerGroup& group : layer_groups(spec)) {
            const GraphBuilder builder = single_block(group.spec, {}, {0, 2});
            const Graph& graph = builder.graph();
            for (const NodeId id : graph.steps) {
                std::string& name = names.emplace_back(graph[id].name);
                for (const NodeId input : graph[id].inputs)
                    name += graph[input].is_weight() ? "" : " " + graph[input].name;
            }
        }
        return names;
    };
    const Catalogue catalogue = shipped_catalogue();
    for (const CatalogueEntry& entry : catalogue.entries) {
        CAPTURE(entry.name);
        const Spec small = miniature(entry).spec;
        CHECK(count_parameters(small) < 100'000);
        CHECK(wiring(small) == wiring(entry.spec));
        CHECK(std::isfinite(
            run_text(small, {.devices = small.has_experts() || small.qk_norm == QueryKeyNorm::AllHeads ? 1 : 4})
                .logits()[0]));
    }
    CHECK_THAT(miniature(catalogue.at("mistral-7b")).leaves_out.at(2),
               Catch::Contains("KV heads 8 → 2") && Catch::Contains("window 4,096 → 4"));
}

TEST_CASE("A broken catalogue is refused with its place", "[catalogue]") {
    const std::string sample = read_text_file(BLOCKSCOPE_TEST_DIR "/../assets/catalogue.json");
    const auto with = [&](std::string_view from, std::string_view to) {
        return parse_catalogue(std::string(sample).replace(sample.find(from), from.size(), to));
    };
    CHECK_THROWS_WITH(with("\"version\": 2", "\"version\": 3"), Catch::Contains("reads version 2"));
    CHECK_THROWS_WITH(with("2019-02", "2019"), Catch::Contains("date") && Catch::Contains("a year and a month"));
    CHECK_THROWS_WITH(with("\"deepseek-v3\"", "\"GPT2\""), Catch::Contains("another model"));
    CHECK_THROWS_WITH(with("\"num_experts_per_tok\": 8", "\"num_experts_per_tok\": 800"),
                      Catch::Contains("cannot choose 800"));
    CHECK_THROWS_WITH(with("\"layers\": 12", "\"layers\": 0"), Catch::Contains("gpt2: layers is 0"));
}

TEST_CASE("The schedule's presets show a large gain, and one that vanishes", "[catalogue]") {
    const Catalogue catalogue = shipped_catalogue();
    std::map<std::string_view, double> gains;
    for (const SchedulePreset& preset : schedule_presets()) {
        gains[preset.name] =
            compare_schedules(catalogue.at(preset.model).spec, preset.tokens, preset.hardware).speed_up();
    }
    CHECK(gains.at("Slow links") > 1.5);
    CHECK(gains.at("One device") == Approx(1).margin(0.005));
}
