#include <fstream>

#include "app/session/cost/cost_curves.h"
#include "app/session/cost/real_models.h"
#include "app/session/session.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/view_settings.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

std::string cost_page_text(const Session& session, std::string_view figure = "cost") {
    return text_of(panel_drawing(Fonts(), figure, session.view(), {900, 520}));
}

}  // namespace

TEST_CASE("The Cost panel follows its settings, and leaves the run alone", "[cost]") {
    Session session(Scene({{"model", "six"}, {"cost_model", "ouro-2.6b"}}));
    const RunPtr run = session.run();
    CHECK_THAT(cost_page_text(session), Catch::Contains("32,816,234,496") && Catch::Contains("12 GiB"));
    session.apply({{"cost_cache", "mean"}, {"cost_bits", "8"}});
    CHECK_THAT(cost_page_text(session), Catch::Contains("1.5 GiB") && Catch::Contains("peak 6 GiB") &&
                                            Catch::Contains("was 6 GiB (÷ 4)") && !Catch::Contains(" GB"));

    session.apply(changes_to_cost(session.scene(), "gpt-j-6b"));
    CHECK_FALSE(session.scene().has(setting::cost_cache));
    session.apply({{"cost_block", "serial"}});
    CHECK_THAT(cost_page_text(session), Catch::Contains("+229,376") && Catch::Contains("unchanged"));
    CHECK(session.run() == run);
}

TEST_CASE("The open model's cost is that of its run", "[cost]") {
    const Session session(Scene({{"model", "looped"},
                                 {"generate", "3"},
                                 {"mute", "pass3.layer1.ffn"},
                                 {"cost_bits", "32"},
                                 {"cost_loops", "1"}}));
    const auto shown = shown_cost(session.view());
    REQUIRE(shown->problem.empty());
    CHECK(shown->unchanged.cost.cache_bytes == 4 * session.run()->graph().cached_values(2));
    CHECK(3 * shown->report.cost.cache_bytes == shown->unchanged.cost.cache_bytes);
}

TEST_CASE("The Cost panel says why it cannot count", "[cost]") {
    const auto [key, value, cause] =
        GENERATE(table<std::string, std::string, std::string>({{"cost_model", "lama-3-8b", "llama-3-8b"},
                                                               {"cost_overlay", "gtp2", "gtp2"},
                                                               {"cost_set", "theme=dark", "cost_set"},
                                                               {"cost_kv_heads", "2", "KV head"},
                                                               {"cost_context", "9000000000000000000", "overflow"}}));
    const Session session(Scene({{"model", "six"}, {key, value}}));
    CHECK_THAT(shown_cost(session.view())->problem, Catch::Contains(cause));
    CHECK_THAT(cost_page_text(session), Catch::Contains("Start again"));
}

TEST_CASE("The plotted curves pass through known figures", "[cost]") {
    const Session session(
        Scene({{"model", "six"}, {"cost_model", "ouro-2.6b"}, {"cost_overlay", "Mistral-7B, ouro-2.6b"}}));
    const auto shown = shown_cost(session.view());
    const std::vector<CostCurve> loops = curves_over_loops(*shown, CostMeasure::Flops);
    REQUIRE(loops.size() == 2);
    CHECK(loops[0].points.at(0) == std::pair<Index, Index>{1, 8'355'053'568});
    CHECK(loops[0].points.at(3) == std::pair<Index, Index>{4, 32'816'234'496});
    CHECK(loops[1].points.front().second == loops[1].points.back().second);

    const std::vector<CostCurve> context = curves_over_context(*shown, CostMeasure::Cache);
    REQUIRE(context[1].points.back().first > 4096);
    for (const auto& [t, bytes] : context[1].points) CHECK(bytes == 2 * 32 * 8 * 128 * std::min<Index>(t, 4096) * 2);
}

TEST_CASE("A seventh overlaid model pushes out the first", "[cost]") {
    const Scene scene(Changes{{"cost_overlay", "a,b,c,d,e,f"}});
    CHECK(toggled_overlay(scene, "g").value == "b,c,d,e,f,g");
    CHECK(toggled_overlay(scene, "c").value == "a,b,d,e,f");
}

TEST_CASE("A model that cannot be run opens for costing, with its settings", "[cost]") {
    const Session session(
        scene_for_costing(Scene({{"model", "Ouro-2.6B"}, {"loops", "100"}, {"layers", "24"}, {"prompt", "Hello"}})));
    CHECK(session.scene().is(setting::page, "cost"));
    CHECK(shown_cost(session.view())->report.cost.parameters == 1'434'652'673);
    CHECK(shown_cost(session.view())->report.query.spec.loops == 100);

    const ScratchFolder folder;
    std::ofstream(folder / "config.json")
        << R"({"model_type": "gpt2", "n_layer": 12, "n_embd": 768, "n_head": 12, "n_positions": 1024, "vocab_size": 50257})";
    const Session alone(scene_for_costing(Scene(Changes{{"model", folder.path.string()}})));
    CHECK(shown_cost(alone.view())->report.cost.parameters == 124'439'808);

    const Scene runs({{"model", "six"}, {"loops", "2"}});
    CHECK(scene_for_costing(runs) == runs);
    CHECK_THROWS_AS(scene_for_costing(Scene({{"model", "gpt2"}, {"heads", "7"}})), InputError);
}

TEST_CASE("Every miniature runs with its original's wiring", "[cost]") {
    Session session(Scene(Changes{{"model", "six"}}));
    for (const CatalogueEntry& entry : built_in_catalogue().entries) {
        REQUIRE(session.apply(changes_to_open(session.scene(), "MINI-" + entry.name)));
        session.wait();
        CHECK(session.run()->spec().block == entry.spec.block);
        CHECK(session.run()->spec().loops == std::min<Index>(entry.spec.loops, 4));
        CHECK(provenance_of(*session.run()).label == "Untrained");
    }
}

TEST_CASE("The catalogue filters by wiring, and shows what its sources do not back", "[cost]") {
    const Session session(Scene({{"model", "six"}, {"catalogue_filter", "looped"}, {"cost_model", "ouro-1.4b"}}));
    const std::string text = cost_page_text(session, "catalogue");
    CHECK(text.find("Ouro 2.6B") < text.find("Huginn"));
    CHECK_THAT(text, Catch::Contains("Huginn") && Catch::Contains("Not backed") && !Catch::Contains("GPT-J"));
}

TEST_CASE("No text on the Cost page overlaps", "[cost]") {
    const Fonts fonts;
    Session session(Scene({{"model", "six"}, {"cost_overlay", "gpt2,huginn,palm-540b"}, {"cost_cache", "last"}}));
    for (const char* model : {"", "ouro-2.6b", "huginn", "deepseek-v3", "gpt-neox-20b"}) {
        for (const float width : {450.0F, 900.0F}) {
            const auto check = [&](const char* figure) {
                INFO(model << " " << width << " " << figure << " " << session.scene().text(setting::cost_view));
                CHECK(layout_faults(fonts, panel_drawing(fonts, figure, session.view(), {width, 520}), width) ==
                      std::vector<std::string>{});
            };
            for (const char* section : {"overview", "formulas", "parts", "plots"}) {
                session.apply({{"cost_model", model}, {"cost_view", section}});
                check("cost");
            }
            check("catalogue");
        }
    }
}
