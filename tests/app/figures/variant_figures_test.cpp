#include "app/figures/variants/rewire_clicks.h"
#include "app/session/cost/cache_kinds.h"
#include "app/session/cost/real_models.h"
#include "app/session/runs/stepping.h"
#include "app/session/session.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/fixtures.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

TEST_CASE("Opening a cell of the rewiring sweep gives its loss, and leaves the sweep as it was") {
    Session session(Scene(Changes{{"model", "english-serial"}}));
    const RewireMap before = rewire_map(session.view());
    REQUIRE(before.losses.size() == 3);
    for (const Rewire how : all_rewires) {
        session.apply(toggle_rewiring(session.view(), {1, 1}, how));
        session.wait();
        const RewireMap opened = rewire_map(session.view());
        CHECK(opened.open.value().loss == Approx(before.losses[1].at(static_cast<std::size_t>(how))).margin(1e-5));
        CHECK(opened.losses == before.losses);
        CHECK(session.view().block().place.layer == (how == Rewire::Skipped ? 2 : 1));
        session.apply(toggle_rewiring(session.view(), {1, 1}, how));
        session.wait();
        CHECK_FALSE(session.view().run.spec().rewiring.any());
    }
}

TEST_CASE("Two clicks mark a range, which is rewired as one") {
    Session session(Scene(Changes{{"model", "english-serial"}}));
    for (const Index layer : {2, 1}) session.apply(mark_hit(session.view(), layer).changes);
    session.apply(rewire_chips(session.view(), true).front().chips.at(1).changes);
    session.wait();
    CHECK(session.view().run.spec().rewiring.twice.text() == "2-3");
    CHECK(toggle_rewiring(session.view(), {0, 3}, Rewire::Skipped).empty());
}

TEST_CASE("Each kind of cache holds as many numbers as its picture says") {
    const Spec spec{.layers = 2};
    std::vector<Index> held;
    for (const CacheKind kind : {CacheKind::Full, CacheKind::Grouped, CacheKind::Windowed, CacheKind::Latent}) {
        GraphBuilder builder(with_cache_kind(spec, kind), {});
        builder.add_call({0, 6});
        held.push_back(builder.graph().cached_values(0));
        CHECK(cache_kind_of(builder.spec()) == kind);
        CHECK(held.back() == 2 * (kind == CacheKind::Windowed ? 4 : 6) * cached_per_token(builder.spec()));
    }
    CHECK(held == std::vector<Index>{768, 384, 512, 168});
}

TEST_CASE("Every figure of the open model draws every family, without text on text") {
    std::vector<std::string> models{"mini-huginn", "mini-gpt-oss-20b"};
    for (const char* name : {"gemma2", "olmo2", "cohere", "qwen3_moe", "deepseek_v3"})
        models.push_back(reference_checkpoint(name));
    const Fonts fonts;
    for (const std::string& model : models) {
        Session session(Scene(Changes{{"model", model}, {"ids", "5,31,7"}, {"generate", "2"}, {"stop_at_end", "off"}}));
        session.wait();
        for (const Figure& figure : all_figures()) {
            if (!figure.shows_the_run) continue;
            INFO(model << ": " << figure.id);
            CHECK(layout_faults(fonts, panel_drawing(fonts, figure.id, session.view(), {900, 520}), 900) ==
                  std::vector<std::string>{});
        }
    }
}

TEST_CASE("The Experts figure counts the tokens that each expert gets") {
    const Session session(Scene(Changes{{"model", "serial"}, {"experts", "4"}, {"chosen_experts", "4"}}));
    const std::string text = text_of(panel_drawing(Fonts(), "experts", session.view(), {900, 400}));
    CHECK_THAT(text, Contains("tokens 5 5 5 5"));
}
