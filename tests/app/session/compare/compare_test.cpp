#include <algorithm>
#include <cmath>

#include "app/session/analyses/task_score.h"
#include "app/session/compare/comparison.h"
#include "app/session/compare/interventions.h"
#include "app/session/compare/presets.h"
#include "app/session/compare/side_b.h"
#include "app/session/runs/number_text.h"
#include "app/session/session.h"
#include "app/session/settings/model_settings.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/frames.h"

using namespace blockscope;

namespace {

/// "" if the two sides part by no more than rounding.
std::string first_real_gap(const Session& session) {
    const Run& run = *session.run();
    REQUIRE(run.with_b);
    const std::optional<Parting> parting = first_parting(run, *run.with_b, true);
    return parting ? (parting->in_other ? run.with_b->other->graph() : run.graph())[parting->node].name : "";
}

bool marked_as_changed(const Session& session, const std::string& tensor) {
    return is_changed(*session.run(), session.run()->graph().find(0, tensor).value());
}

std::vector<float> final_logits_of(const Run& run) {
    return {run.inference.logits().begin(), run.inference.logits().end()};
}

}  // namespace

TEST_CASE("B is the run that its settings give alone", "[compare]") {
    Session session(Scene({{"model", "serial"}, {"generate", "2"}, {"compare", "block=parallel; mute=layer2.ffn"}}));
    const Session alone(Scene({{"model", "serial"}, {"generate", "2"}, {"block", "parallel"}, {"mute", "layer2.ffn"}}));
    const std::vector<float> a = final_logits_of(*session.run());
    CHECK(final_logits_of(*session.run()->with_b->other) == final_logits_of(*alone.run()));

    REQUIRE(session.apply(swap_sides(session.view())));
    CHECK(final_logits_of(*session.run()) == final_logits_of(*alone.run()));
    CHECK(final_logits_of(*session.run()->with_b->other) == a);
    session.undo();
    CHECK(final_logits_of(*session.run()) == a);
}

TEST_CASE("Another arrangement of the same function parts by rounding at most", "[compare]") {
    const std::string model = GENERATE("serial", "parallel", "looped");
    const std::string b = GENERATE("head_mode=loop", "projection=fused", "devices=4", "use_cache=off",
                                   "devices=2; head_mode=loop; projection=fused");
    CAPTURE(model, b);
    const Session session(Scene({{"model", model}, {"kv_heads", "2"}, {"generate", "3"}, {"compare", b}}));
    CHECK(first_real_gap(session).empty());
    for (const char* name : {"attn.q", "attn.k_rotated", "attn.pattern", "attn.mix", "ffn.up", "ffn.out"}) {
        CAPTURE(name);
        const NodeId id = session.run()->graph().find(2, std::string("pass1.layer1.") + name).value();
        CHECK(session.run()->with_b->forward[id].compared == session.run()->graph()[id].shape.size());
    }
}

TEST_CASE("Values part where the wirings do", "[compare]") {
    const auto parting = [](const std::string& model, const std::string& b) {
        return first_real_gap(Session(Scene({{"model", model}, {"generate", "2"}, {"compare", b}})));
    };
    CHECK(parting("serial", "block=parallel") == "pass1.layer1.ffn.norm");
    CHECK(parting("serial", "mute=layer2.attn") == "pass1.layer2.attn.muted");
    CHECK(parting("serial", "mute=layer1.attn.head3") == "pass1.layer1.attn.mix_muted");
    CHECK(parting("looped", "loops=1") == "final_norm");
    CHECK(parting("looped", "cache=last") == "pass1.layer1.attn.k_cache");
    CHECK(parting("serial", "cache=last").empty());
}

TEST_CASE("Each one-click comparison is set up, with twins where wirings differ", "[compare]") {
    const std::vector<std::string> b_models{"cups-4-parallel", "cups-4", "cups-4", "cups-1", "reverse-looped"};
    for (std::size_t i = 0; i < b_models.size(); ++i) {
        Session session{Scene()};
        REQUIRE(session.apply(compare_presets(session.view())[i].changes));
        session.wait();
        CHECK(compare_presets(session.view())[i].active);
        CHECK(first_real_gap(session).empty() == (i == 1 || i == 2));
        CHECK(session.run()->with_b->other->source().name == b_models[i]);
    }
}

TEST_CASE("Two forms of one mistake are a difference, which outlasts sharing the weights", "[compare]") {
    Session session(Scene({{"model", "six"},
                           {"mistake", "no-residual"},
                           {"mistake_variant", "attn"},
                           {"compare", "mistake_variant=ffn"}}));
    const std::vector<SettingDifference> found =
        setting_differences(session.run()->request, session.run()->with_b->other->request);
    REQUIRE(found.size() == 1);
    CHECK((found[0].key == "mistake_variant" && found[0].a == "attn" && found[0].b == "ffn"));
    REQUIRE(session.apply(share_weights(session.view())));
    REQUIRE(session.run()->with_b);
    CHECK(session.run()->with_b->other->plan().mistake_variant == "ffn");
}

TEST_CASE("An impossible B says why and an unreadable one is refused", "[compare]") {
    Session session(Scene({{"model", "six"}, {"compare", "heads=4"}}));
    const SideB& side = *session.run()->request.side_b;
    CHECK_THAT(side.problem, Catch::Contains("6 columns") && Catch::Contains("4 heads"));
    REQUIRE(session.apply(change_b(session.scene(), {side.fixes.at(0)})));
    CHECK(session.run()->with_b);
    for (const char* bad : {"blok=parallel", "block=sideways", "prompt=the", "parallel", "compare=loops=2"})
        CHECK_FALSE(session.apply({{"compare", bad}}));
    const Changes lists =
        parse_b_changes("gains=layer1.attn.norm=2; final_norm=3; edits=embed[0,0,0]=1; embed[0,0,1]=2");
    REQUIRE(lists.size() == 2);
    CHECK(lists[0].value == "layer1.attn.norm=2; final_norm=3");
}

TEST_CASE("A step or cell that only one side has is followed by the other", "[compare]") {
    Session session(Scene({{"model", "six"}, {"compare", "head_mode=loop"}}));
    session.apply({{"step", "pass1.layer1.attn.head2.scores"}, {"cell", "pass1.layer1.attn.head2.q[0,1,1]"}});
    CHECK(session.view().cursor().name == "pass1.layer1.attn.scores");
    CHECK(address_of(session.run()->graph(), session.view().focus.trail.back()) == "pass1.layer1.attn.q[0,1,3]@1");
    session.apply({{"step", "pass1.layer1.attn.pattern"}, {"cell", "pass1.layer1.attn.pattern[2,1,0]"}});
    const LinkedView b(session.view());
    CHECK(b.view().cursor().part == Part::Pattern);
    CHECK(address_of(b.view().graph(), b.view().focus.trail.back()) == "pass1.layer1.attn.head3.pattern[0,1,0]@1");

    const auto kept = linked_view(session.view());
    CHECK(linked_view(session.view()) == kept);
    session.apply({{"step", "pass1.layer1.ffn.up"}});
    CHECK(linked_view(session.view())->view().cursor().part == Part::FfnUp);
}

TEST_CASE("A muted attention reaches a serial block's FFN and not a parallel one's", "[compare]") {
    const std::string block = GENERATE("serial", "parallel", "parallel-two-norms");
    const Session session(Scene({{"model", "serial"}, {"block", block}, {"mute", "layer1.attn"}}));
    CHECK_FALSE(marked_as_changed(session, "pass1.layer1.attn.pattern"));
    CHECK(marked_as_changed(session, "pass1.layer1.attn.out"));
    CHECK(marked_as_changed(session, "pass1.layer1.ffn.out") == (block == "serial"));
    CHECK(marked_as_changed(session, "pass1.layer2.ffn.out"));
}

TEST_CASE("A scaled gain hits both branches only if they share the norm", "[compare]") {
    const std::string block = GENERATE("parallel", "parallel-two-norms");
    Session session(Scene({{"model", "serial"}, {"block", block}, {"gains", "Layer1.attn.norm = 2"}}));
    const CellRef normed = cell_at(session.run()->graph(), 0, "pass1.layer1.attn.in[0,2,5]").value();
    CHECK(session.view().value(normed) == 2 * value_before(*session.run(), normed).value());
    CHECK(marked_as_changed(session, "pass1.layer1.attn.out"));
    CHECK(marked_as_changed(session, "pass1.layer1.ffn.out") == (block == "parallel"));
    CHECK(session.apply({{"gains", "layer1.ffn.norm=2"}}) == (block != "parallel"));
    for (const char* bad : {"layer9.attn.norm=2", "final_norm", "final_norm=big", "final_norm=1e9"})
        CHECK_FALSE(session.apply({{"gains", bad}}));
}

TEST_CASE("An edit reaches its own and later tokens only, and can be restored", "[compare]") {
    Session session(Scene({{"model", "six"}, {"cell", "embed[0,2,1]"}}));
    const float original = session.view().value(session.view().focus.trail.back());
    session.apply(edit_inspected(session.view(), 3.0F));
    session.apply(edit_inspected(session.view(), 5.0F));
    CHECK(interventions_of(session.view()).size() == 1);
    CHECK(value_before(*session.run(), session.view().focus.trail.back()) == original);
    CHECK(session.run()->with_baseline->forward[session.view().call().logits].row_differs ==
          std::vector{false, false, true, true});
    session.apply(edit_inspected(session.view(), std::nullopt));
    CHECK_FALSE(session.run()->with_baseline);
}

TEST_CASE("Muting in one pass leaves the others as they are", "[compare]") {
    Session session(Scene({{"model", "looped"}, {"mute", "layer1.ffn"}}));
    session.apply(toggle_mute(*session.run(), {Stage::Loop, 0, "ffn", 1}));
    CHECK(session.scene().get(setting::mute) == "pass1.layer1.ffn, pass3.layer1.ffn");
    CHECK(interventions_of(session.view()).at(1).text == "FFN muted in layer 1, pass 3");
    session.apply(toggle_mute(*session.run(), {Stage::Loop, 0, "ffn", 1}));
    CHECK(session.scene().get(setting::mute) == "layer1.ffn");
}

TEST_CASE("Without attention XOR cannot beat a guess", "[compare]") {
    const Session session(Scene({{"model", "xor-serial"}, {"mute", "layer1.attn"}}));
    CHECK(task_score(*session.run()->with_baseline->other, nullptr).value->accuracy == 1);
    CHECK(task_score(*session.run(), nullptr).value->accuracy <= 0.5);
}

TEST_CASE("A score that nobody asks for is dropped, and one that is known serves every prompt", "[compare]") {
    Session session(Scene(Changes{{"mute", "layer1.attn"}}));
    Scheduler scheduler(Threads::Off);
    const Setup replaced = session.run()->request.setup;
    CHECK(task_score(*session.run(), &scheduler).waiting());
    scheduler.end_frame();
    scheduler.end_frame();
    scheduler.work_for(100);

    session.apply({{"mute", "layer1.ffn"}});
    CHECK(awaited(scheduler, [&] { return task_score(*session.run()->with_baseline->other, &scheduler); })->accuracy ==
          session.run()->source().model.training.value().accuracy);
    session.apply({{"mute", ""}, {"prompt", "BAC"}, {"temperature", "2"}});
    CHECK(task_score(*session.run(), &scheduler).current);
    CHECK(task_score(session.run()->request.source, replaced, &scheduler).waiting());
}

TEST_CASE("The map of a change gives each token's largest gap in each branch", "[compare]") {
    Session session(Scene({{"model", "six"}, {"cell", "embed[0,2,1]"}}));
    session.apply(edit_inspected(session.view(), session.view().value(session.view().focus.trail.back()) + 3));
    const Run& run = *session.run();
    std::string rows;
    for (Index token = 0; token < 4; ++token) {
        rows += token == 2 ? "3.00 " : "0.00 ";
        for (const char* branch : {"pass1.layer1.attn.out", "pass1.layer1.ffn.out"}) {
            const NodeId id = run.graph().find(0, branch).value();
            float largest = 0;
            for (Index column = 0; column < 6; ++column) {
                const Cell cell{0, token, column};
                largest = std::max(largest,
                                   std::abs(run.trace()[id].at(cell) - run.with_baseline->other->trace()[id].at(cell)));
            }
            CHECK((largest > 0) == (token >= 2));
            rows += fixed_text(largest, 2) + " ";
        }
    }
    CHECK_THAT(testing::text_of(testing::panel_drawing(Fonts(), "interventions", session.view(), {450, 600})),
               Catch::Contains(rows));
}

TEST_CASE("A large vocabulary is compared by its likeliest tokens, with each side's own", "[compare]") {
    Library library;
    NamedModel wide = describe_model("wide", Model{{.vocabulary = 500}});
    wide.origin = NamedModel::Origin::Untrained;
    library.add(wide);
    const Session session(Scene({{"model", "wide"}, {"ids", "1,2,3"}, {"compare", "seed=2"}}), library);
    const std::string text =
        testing::text_of(testing::panel_drawing(Fonts(), "differences", session.view(), {350, 400}));
    const std::size_t bars = text.find("The likeliest after token 3");
    REQUIRE(bars != std::string::npos);
    for (const RunPtr& side : {session.run(), session.run()->with_b->other})
        CHECK_THAT(text.substr(bars), Catch::Contains(" " + side->word(side->chosen[0]) + " "));
}

TEST_CASE("A run remembers what is in use", "[compare]") {
    const Session session(Scene(Changes{{"model", "six"}}));
    int computed = 0;
    const auto ask = [&](int key) { session.run()->remember(std::to_string(key), [&] { return ++computed; }); };
    for (int once = 1000; once < 1200; ++once) {
        ask(-1);
        ask(once);
    }
    CHECK(computed == 201);
    for (int frame = 0; frame < 4; ++frame) {
        computed = 0;
        for (int key = 0; key < 150; ++key) ask(key);
    }
    CHECK(computed == 0);
}

TEST_CASE("The figures of Compare and Intervene fit their panels", "[compare]") {
    const Fonts fonts;
    const std::vector<Changes> scenes{
        {{"model", "six"}},
        {{"model", "six"}, {"compare", "heads=4"}},
        {{"model", "random"},
         {"layers", "12"},
         {"heads", "16"},
         {"compare", "use_cache=off"},
         {"generate", "2"},
         {"mute", "layer2.ffn"}},
        {{"model", "looped"},
         {"loops", "12"},
         {"coda_layers", "2"},
         {"compare", "block=parallel; devices=2"},
         {"compare_panel", "output"},
         {"scale", "1.5"}},
        {{"model", "xor-serial"}, {"compare", "block=parallel"}, {"mute", "layer1.attn"}},
        {{"model", "looped"}, {"compare", "loops=1; width=8"}, {"generate", "3"}, {"gains", "final_norm=2"}},
        {{"model", "parallel"},
         {"compare", "devices=2"},
         {"step", "pass1.layer2.attn.scores"},
         {"edits", "embed[0,0,0]=9"}}};
    for (const Changes& changes : scenes) {
        const Session session{Scene(changes)};
        for (const char* figure : {"compare", "differences", "interventions"}) {
            for (const Point size : {Point{900, 520}, Point{450, 520}, Point{570, 900}, Point{1480, 680}}) {
                CAPTURE(changes.front().value, figure, size.x);
                CHECK(testing::layout_faults(fonts, testing::panel_drawing(fonts, figure, session.view(), size),
                                             size.x) == std::vector<std::string>{});
            }
        }
    }
}
