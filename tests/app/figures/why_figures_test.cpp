#include <nlohmann/json.hpp>

#include "app/session/analyses/sweep_map.h"
#include "app/session/analyses/why.h"
#include "app/session/runs/prompts.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/fixtures.h"
#include "support/frames.h"
#include "support/random_scenes.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

std::string why_text(std::string_view figure, const Session& session) {
    return text_of(panel_drawing(Fonts(), figure, session.view(), {1200, 500}));
}

}  // namespace

TEST_CASE("Whatever the scene, the figures that ask why overlap no text, and their clicks make scenes that run") {
    const int seed = GENERATE(range(0, 24));
    Random random(seed, "why");
    Session session = shaken_session(random);
    for (const Setting& choice : {setting::attention_of.row(), setting::attention_view.row(), setting::skip_first.row(),
                                  setting::head_order.row(), setting::head_probe.row(), setting::sweep_over.row()})
        session.apply({{choice.key, choice.choices[random.below(std::ssize(choice.choices))]}});
    std::vector<std::string> ids(seed % 4 == 0 ? 40 : 1 + random.below(6));
    for (std::string& id : ids) id = std::to_string(random.below(6));
    if (seed % 2 == 0) session.apply({{"ids", joined(ids, ",")}});
    // A patch is refused beside the backward pass.
    session.apply({{"backward", "off"}});
    std::ranges::reverse(ids);
    if (seed % 2 == 0) session.apply({{"source_ids", joined(ids, ",")}});
    session.wait();
    INFO(scene_summary(session.scene()));

    const Fonts fonts;
    std::vector<Figure> figures = why_figures();
    std::ranges::copy(start_figures(), std::back_inserter(figures));
    std::ranges::copy(variant_figures(), std::back_inserter(figures));
    for (const Figure& figure : figures) {
        for (const Point room : {Point{400, 300}, Point{800, 480}, Point{1240, 528}}) {
            INFO(figure.id << " at " << room.x);
            const Drawing drawing = panel_drawing(fonts, figure.id, session.view(), room);
            CHECK(layout_faults(fonts, drawing, room.x) == std::vector<std::string>{});
            CHECK_FALSE(drawing.is_unfinished);
            if (drawing.regions.empty() || figure.id == "next-word") continue;
            const Drawing::Region& region = drawing.regions.at(random.below(std::ssize(drawing.regions)));
            CHECK_NOTHROW(prepare(session.library(), session.scene().with(region.at(region.rect.centre()).changes)));
        }
    }
}

TEST_CASE("The lens ranks an answer as PyTorch does") {
    const auto reference = nlohmann::json::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/explanations.json"));
    const std::string name = GENERATE("gpt2", "gptj", "ouro");
    const Session session(Scene(Changes{{"model", reference_checkpoint(name)},
                                        {"ids", reference["ids"].dump()},
                                        {"logit", reference["answer"].dump()},
                                        {"token", "4"}}));
    const LensGrid lens = *lens_at_token(session.view()).value;
    const nlohmann::json& expected = reference["models"][name];
    REQUIRE(lens.size() == expected["lens"].size());
    for (std::size_t block = 0; block < lens.size(); ++block) {
        CHECK(lens[block].at(0).answer_rank == expected["answer_ranks"][block][3].get<Index>());
        CHECK(lens[block].at(0).answer_chance ==
              Approx(expected["answer_chances"][block][3].get<double>()).margin(1e-5));
    }
}

TEST_CASE("A sweep fills in, stops when told, and outlasts the opening of one of its cells") {
    const std::string prompt =
        "Tom has a red hat and a green key and a blue cup and a white box . Mei took the red hat . Ali took the green";
    Session session(Scene(Changes{{"model", "english-serial"}, {"prompt", prompt}}), {}, Threads::Off);
    const SweepQuestion question{Site::Kind::Stream, {session.view().focus.logit}, source_on_show(session.view())};
    REQUIRE(question.source.size() == session.run()->request.prompt.size());
    const auto ask = [&] {
        View view = session.view();
        view.scheduler = &session.scheduler();
        return sweep_map(view, question);
    };
    frames_until(session.scheduler(), [&] { return !ask().values.empty(); });
    session.apply({setting::sweeping.to(false)});
    const std::size_t done = ask().values.size();
    int frames = 0;
    frames_until(session.scheduler(), [&] { return ask().values.size() != done || ++frames == 30; });
    CHECK(frames == 30);
    CHECK_FALSE(ask().is_whole());

    session.apply({setting::sweeping.reset()});
    frames_until(session.scheduler(), [&] { return ask().is_whole(); });
    const SweepMap swept = ask();
    const Index last = swept.columns - 1;
    REQUIRE(session.apply(open_site(session.view(), question, {Site::Kind::Stream, 0, last})));
    session.wait();
    CHECK(question.metric.of(session.run()->inference.logits()) == Approx(swept.values[last]).margin(1e-4));
    // The prompts differ only there, so that row is all of the source.
    CHECK(swept.values[last] == Approx(swept.ends[1].metric).margin(1e-4));
    CHECK(ask().values == swept.values);
}

TEST_CASE("Attention with the first token set aside shows the rest as shares of what is left") {
    Session session(Scene(Changes{{"model", "six"},
                                  {"head", "1"},
                                  {"chosen_layer", "1"},
                                  {"edits",
                                   "pass1.layer1.attn.pattern[0,3,0]=0.6; pass1.layer1.attn.pattern[0,3,1]=0.3; "
                                   "pass1.layer1.attn.pattern[0,3,2]=0.1; pass1.layer1.attn.pattern[0,3,3]=0"}}));
    CHECK_THAT(why_text("attention", session), Contains("looks most at “the”") && Contains("60%") && Contains("30%"));
    session.apply({setting::skip_first.to(true)});
    CHECK_THAT(why_text("attention", session),
               Contains("looks most at “cat”") && Contains("gets 60%") && Contains("75%") && Contains("25%"));
}

TEST_CASE("Dragging the query edits the run, whose scores follow") {
    Session session(Scene(Changes{{"model", "six"}, {"head", "2"}}));
    const Drawing drawing = panel_drawing(Fonts(), "query-key", session.view(), {1000, 420});
    const Drawing::Viewport& plane = drawing.viewports.at(0);
    REQUIRE(session.apply(plane.navigate({plane.rect.right(), plane.rect.centre().y}, {1, 0}, 0)));
    const Run& run = *session.run();
    const HeadRecord& head = run.graph().calls[0].blocks[0].heads[1];
    const auto cell = [&](PlaneRef of, Index row, Index column) {
        return run.trace()[of.node].at({of.plane, row, column});
    };
    CHECK(cell(head.query, 3, 0) > 0);
    CHECK(cell(head.query, 3, 1) == 0);
    CHECK(cell(head.scores, 3, 1) == Approx(cell(head.query, 3, 0) * cell(head.keys, 1, 0) / std::sqrt(2)));
    CHECK_THAT(why_text("query-key", Session(Scene{})), Contains("Only a head of width 2"));
}

TEST_CASE("The wiring's figures are those of a hand calculation for each twin") {
    // A layer has 4 × 48² + 2 × 48 × 96 = 18,432 in matrices; the embedding and the head have 106 × 48 each.
    // FLOPs: 2 × (3 × 18,432 + 5,088) + 3 × 4 × 13 × 48. Cache: 3 × 2 × 48 × 4 bytes.
    const auto [model, parameters] = GENERATE(table<std::string, std::string>(
        {{"english-serial", "65,808"}, {"english-parallel", "65,664"}, {"english-looped", "28,752"}}));
    CHECK_THAT(why_text("wiring", Session(Scene(Changes{{"model", model}}))),
               Contains(parameters) && Contains("128,256") && Contains("1,152 B"));
}

TEST_CASE("Wherever cups are drawn, so is their start") {
    const Session session(Scene(Changes{{"compare", "loops=1"}}));
    const std::string figure = GENERATE("output", "differences", "interventions");
    for (const Point room : {Point{300, 210}, Point{1240, 528}})
        CHECK_THAT(text_of(panel_drawing(Fonts(), figure, session.view(), room)), Contains("start A B C"));
}

TEST_CASE("In a tall panel the shuffles take two lines, and all are shown") {
    const Fonts fonts;
    const Session session(Scene(Changes{{"model", "cups-4"}, {"prompt", "BAC ACB CAB BAC CBA ACB BAC"}}));
    for (const auto& [room, lines] :
         {std::pair(Point{820, 630}, 2), {{460, 400}, 2}, {{820, 300}, 1}, {{1240, 528}, 1}}) {
        const Drawing drawing = panel_drawing(fonts, "cups", session.view(), room);
        CHECK(layout_faults(fonts, drawing, room.x) == std::vector<std::string>{});
        const std::string text = text_of(drawing);
        const std::vector<std::string_view> words = split(text, " ");
        CHECK(std::ranges::count(words, "shuffle") == lines);
        CHECK(std::ranges::count(words, "BAC") == 3);
    }
}

TEST_CASE("The lens sets a long word smaller rather than cut it") {
    const Session session(Scene(
        Changes{{"model", "english-serial"}, {"prompt", "Mary and John went to the park . John gave a ball to"}}));
    CHECK_THAT(text_of(panel_drawing(Fonts(), "lens", session.view(), {660, 400})),
               Contains("because") && !Contains("becau…"));
}
