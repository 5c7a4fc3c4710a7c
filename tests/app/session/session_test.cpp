#include "app/session/session.h"

#include "app/model_files/model_folder.h"
#include "app/session/analyses/head_modes.h"
#include "app/session/compare/comparison.h"
#include "app/session/compare/side_b.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/model_settings.h"
#include "support/catch.h"
#include "support/frames.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using Catch::Contains;

namespace {

Session six_with(const Changes& changes = {}) {
    return Session(Scene(Changes{{"model", "six"}}).with(changes));
}

std::vector<std::string> fixes_of(const Session& session) {
    std::vector<std::string> fixes;
    for (const Fix& fix : session.problem().value().fixes) fixes.push_back(fix.key + "=" + fix.value);
    return fixes;
}

}  // namespace

TEST_CASE("An impossible setting changes nothing and offers the nearest that work") {
    Session session = six_with();
    const Scene before = session.scene();
    CHECK_FALSE(session.apply({{"width", "7"}}));
    CHECK(session.scene() == before);
    CHECK_THAT(session.problem()->message, Contains("7 columns") && Contains("3 heads"));
    CHECK(fixes_of(session) == std::vector<std::string>{"width=6", "width=9", "heads=1", "heads=7"});

    CHECK(session.apply(with_fix(session.problem()->asked, {"heads", "7"})));
    CHECK(session.view().run.spec().head_width == 1);
    CHECK_FALSE(session.problem());
}

TEST_CASE("KV heads follow the heads unless they are set") {
    CHECK(six_with({{"heads", "6"}}).view().run.spec().kv_heads == 6);
    CHECK(six_with({{"heads", "6"}, {"kv_heads", "2"}}).view().run.spec().kv_heads == 2);
    CHECK(six_with({{"heads", "4"}, {"head_width", "5"}}).view().run.spec().query_width() == 20);
}

TEST_CASE("A change of settings keeps the cursor on the matching op") {
    const auto after = [](const Changes& start, const std::string& step, const Changes& change) {
        Session session = six_with(start);
        session.apply({{"step", step}});
        REQUIRE(session.apply(change));
        return session.view().cursor().name;
    };
    CHECK(after({}, "pass1.layer1.ffn.act", {{"block", "parallel"}}) == "pass1.layer1.ffn.act");
    CHECK(after({}, "pass1.layer1.ffn.norm", {{"block", "parallel"}}) == "pass1.layer1.attn.norm");
    CHECK(after({}, "pass1.layer1.resid_mid", {{"block", "parallel"}}) == "pass1.layer1.resid_post");
    CHECK(after({}, "pass1.layer1.attn.scores", {{"head_mode", "loop"}}) == "pass1.layer1.attn.head1.scores");
    CHECK(after({}, "pass1.layer1.attn.k_heads", {{"head_mode", "loop"}}) == "pass1.layer1.attn.head1.k");
    CHECK(after({{"head_mode", "loop"}}, "pass1.layer1.attn.head2.mix", {{"head_mode", "batched"}}) ==
          "pass1.layer1.attn.mix");
    CHECK(after({{"loops", "3"}}, "pass3.layer1.attn.scores", {{"loops", "2"}}) == "pass2.layer1.attn.scores");
    CHECK(after({{"heads", "2"}}, "pass1.layer1.ffn.up", {{"devices", "2"}}) == "pass1.layer1.device1.ffn.up");
}

TEST_CASE("Undo takes back changes to the model, a gesture at a time, and leaves the view alone") {
    Session session = six_with();
    session.apply({{"loops", "2"}});
    session.apply({{"prompt", "the"}}, "typing");
    session.apply({{"prompt", "the dog"}}, "typing");
    session.apply({{"theme", "dark"}, {"fold", "ops"}});

    session.undo();
    CHECK(session.scene() == Scene(Changes{{"model", "six"}, {"loops", "2"}, {"theme", "dark"}, {"fold", "ops"}}));
    session.undo();
    CHECK(session.view().run.spec().loops == 1);
    CHECK_FALSE(session.can_undo());
    session.redo();
    session.redo();
    CHECK(session.view().run.request.prompt == std::vector<Index>{0, 2});
}

TEST_CASE("Each stride stops at the ends of its units, forward and back") {
    const auto stops = [](Stride stride) {
        Session session =
            six_with({{"loops", "2"}, {"layers", "2"}, {"generate", "2"}, {"call", "1"}, {"step", "embed"}});
        std::vector<std::string> names;
        for (int i = 0; i < 3 && !step_by(session.view(), stride, true).empty(); ++i) {
            const Index from = session.view().focus.step;
            session.apply(step_by(session.view(), stride, true));
            names.push_back(std::to_string(session.view().focus.call + 1) + " " + session.view().cursor().name);
            const Scene there = session.scene();
            session.apply(step_by(session.view(), stride, false));
            CHECK(session.view().focus.step <= from);
            session.open(there);
        }
        return names;
    };
    using Names = std::vector<std::string>;
    CHECK(stops(Stride::Op) == Names{"1 pass1.layer1.attn.norm", "1 pass1.layer1.attn.q", "1 pass1.layer1.attn.k"});
    CHECK(stops(Stride::Block) ==
          Names{"1 pass1.layer1.resid_post", "1 pass1.layer2.resid_post", "1 pass2.layer1.resid_post"});
    CHECK(stops(Stride::Pass) == Names{"1 pass1.layer2.resid_post", "1 pass2.layer2.resid_post", "1 probabilities"});
    CHECK(stops(Stride::Token) == Names{"1 probabilities", "2 probabilities"});
}

TEST_CASE("Decoding token by token gives what decoding all at once does") {
    const Changes sampled{{"temperature", "1.5"}, {"sample_seed", "4"}};
    Session stepwise = six_with(sampled);
    for (int i = 0; i < 5; ++i) stepwise.apply(decode_next(stepwise.view().run));
    const Session at_once(Scene(Changes{{"model", "six"}, {"generate", "6"}}).with(sampled));
    CHECK(stepwise.view().run.chosen == at_once.view().run.chosen);
    CHECK(stepwise.view().run.chosen != six_with({{"generate", "6"}}).view().run.chosen);
}

TEST_CASE("Following first operands from a decoded logit ends in the embedding table") {
    Session session = six_with({{"generate", "2"}, {"projection", "fused"}, {"cell", "pass1.layer1.attn.mix[1,4,0]"}});
    // The first term of a head's mix is the share of token 1 times its value, which comes from the cache.
    bool took_value = false;
    while (session.view().graph()[session.view().focus.trail.back().node].part != Part::Weight) {
        const View view = session.view();
        Expr operand = view.focus.working.lines.back().expr;
        while (operand.kind != Expr::Kind::Operand) {
            const bool value = operand.kind == Expr::Kind::Product && !std::exchange(took_value, true);
            operand = Expr(operand.arguments.at(value ? 1 : 0));
        }
        const CellRef next{view.graph()[view.focus.trail.back().node].inputs[operand.source], operand.cell};
        REQUIRE(view.focus.lit.contains(next));
        session.apply(select_cell(view, next, std::ssize(view.focus.trail)));
    }
    CHECK(address_of(session.view().graph(), session.view().focus.trail.back()) == "embed.tokens[0,0,0]");
}

TEST_CASE("An operand lights up in the stored weight that a head's slice was cut from") {
    const Session session = six_with({{"head_mode", "loop"}, {"cell", "pass1.layer1.attn.head2.q[0,0,1]"}});
    const NodeId weight = session.view().graph().find(0, "layer1.attn.q.weight").value();
    for (Index column = 0; column < 6; ++column)
        CHECK(session.view().focus.lit.contains({weight, {0, 4, column}}) == (column == 3));
}

TEST_CASE("Both head modes are run, counted and compared") {
    const HeadModeComparison both = *compare_head_modes(six_with().view()).value;
    // A head takes Q, K, V, two cache writes, scores, softmax and mix. A batch also splits Q, K and V. Both gather
    // once.
    CHECK(both.loop_steps == 3 * 8 + 1);
    CHECK(both.batched_steps == 8 + 3 + 1);
    CHECK(both.largest_difference < 1e-6);
}

TEST_CASE("A large run is computed in the background while the old one stays on show") {
    Session session = six_with();
    REQUIRE(session.apply({{"width", "768"}}));
    REQUIRE(session.apply({{"layers", "2"}}));
    CHECK(session.busy());
    CHECK(session.view().run.spec().width == 6);
    session.wait();
    CHECK(session.view().run.spec().width == 768);
    CHECK(session.view().run.spec().layers == 2);
}

TEST_CASE("Without threads a large run is computed between frames, while the old one stays on show") {
    Session session(Scene(Changes{{"model", "six"}}), {}, Threads::Off);
    const Changes large{{"model", "random"}, {"width", "512"}, {"ffn_width", "2048"}, {"gains", "final_norm=2"}};
    REQUIRE(session.apply(large));
    session.scheduler().work_for(0);
    session.poll();
    CHECK(session.view().run.source().name == "six");
    frames_until(session.scheduler(), [&] { return session.poll(), !session.busy(); });
    CHECK(std::ranges::equal(session.run()->inference.logits(), Session(Scene(large)).run()->inference.logits()));
}

TEST_CASE("A large model is read in the background, however it comes to be asked for") {
    const ScratchFolder folder;
    const auto saved = [&](std::string_view name, Index seed) {
        Model model = Library().open("serial")->model;
        model.spec.ffn_width = 8192;
        model.weights = fit_weights(model.spec, {}, seed).finish().weights;
        save_model(model, folder / name);
        return (folder / name).string();
    };
    const std::string first = saved("first", 1);
    const std::string second = saved("second", 2);
    Session session = six_with();
    REQUIRE(session.apply({{"model", first}, {"compare", "model=" + second}}));
    CHECK(session.loading() == first);
    CHECK(session.view().run.source().name == "six");

    SECTION("both sides arrive, with what was changed meanwhile, and are not read again") {
        REQUIRE(session.apply({{"loops", "2"}}));
        session.wait();
        CHECK(session.view().run.source().name == first);
        CHECK(session.view().run.with_b->other->source().name == second);
        CHECK(session.view().run.spec().loops == 2);
        std::filesystem::remove_all(first);
        std::filesystem::remove_all(second);
        REQUIRE(session.apply({{"loops", "3"}}));
        session.wait();
        CHECK(session.view().run.with_b->other->spec().loops == 3);
    }
    SECTION("undo abandons it, and redo starts it again") {
        session.undo();
        CHECK_FALSE(session.busy());
        session.redo();
        session.wait();
        CHECK(session.view().run.source().name == first);
    }
    SECTION("a refusal that shows only after the reading leaves the scene, and has its fixes") {
        REQUIRE(session.apply({{"loops", "65"}}));
        session.wait();
        CHECK(session.scene().is(setting::model, "six"));
        CHECK(fixes_of(session) == std::vector<std::string>{"loops=64"});
    }
    SECTION("a damaged file is named, and leaves the scene") {
        folder.write("second/model.safetensors", std::string(3'000'000, 'x'));
        session.wait();
        CHECK_THAT(session.run()->request.side_b->problem, Contains("model.safetensors"));
        session.undo();
        REQUIRE(session.apply({{"model", second}}));
        session.wait();
        CHECK_FALSE(session.can_undo());
        CHECK(session.scene().is(setting::model, "six"));
        CHECK_THAT(session.problem().value().message, Contains("model.safetensors"));
    }
}

TEST_CASE("Weights say where they come from") {
    const auto label = [](const Changes& changes) { return provenance_of(Session(Scene(changes)).view().run).label; };
    CHECK(label({{"model", "six"}}) == "Untrained");
    CHECK(label({{"model", "cups-4"}, {"head_mode", "loop"}}) == "Trained");
    CHECK(label({{"model", "cups-4"}, {"block", "parallel"}}) == "Trained for other wiring");
    CHECK(label({{"model", "cups-4"}, {"layers", "2"}}) == "Partly untrained");
}

TEST_CASE("Numbers are written with the digits that a calculator needs") {
    CHECK(number_text(-0.123456) == "−0.1235");
    CHECK(number_text(0.00001, 6) == "0.00001");
    CHECK(number_text(12345.6) == "12346");
    CHECK(number_text(100) == "100");
    CHECK(fixed_text(-0.001, 2, true) == "0.00");
    CHECK(fixed_text(0.5, 2, true) == "+0.50");
}
