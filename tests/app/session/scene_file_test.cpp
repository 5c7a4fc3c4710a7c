#include "app/session/scene/scene_file.h"
#include "app/platform/files.h"
#include "app/session/compare/comparison.h"
#include "app/session/cost/costing.h"
#include "app/session/session.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using Catch::Contains;

TEST_CASE("The version 1 sample scene opens whole") {
    const Session session(read_scene(BLOCKSCOPE_TEST_DIR "/samples/scene-v1.toml"));
    const Run& run = session.view().run;
    CHECK_NOTHROW(check_references(run, session.scene()));
    CHECK(run.spec() ==
          Spec{.block = Block::Parallel, .layers = 2, .loops = 2, .sandwich_norms = true, .vocabulary = 45});
    CHECK(run.plan() == Plan{.head_mode = HeadMode::Loop,
                             .cache = CachePolicy::Mean,
                             .mute = {"layer1.attn.head2", "pass2.layer2.ffn"}});
    CHECK(run.trace().applied().size() == 1);
    CHECK(run.inference.ids().size() == 9);
    CHECK(session.view().cursor().name == "pass2.layer1.attn.head3.scores");
    CHECK(session.scene().is(setting::fold, Fold::Ops));
}

TEST_CASE("A scene reads the same however it was saved") {
    const ScratchFolder folder;
    const Scene clean(
        Changes{{"model", "random"}, {"block", "parallel-two-norms"}, {"head_mode", "loop"}, {"ids", "5,31"}});
    CHECK(read_scene(folder.write("é.toml",
                                  "\xEF\xBB\xBFModel = \"random\"\r\nBLOCK = 'Parallel_Two_Norms'\r\nhead-mode = "
                                  "\"loop\"\r\nids = [5, 31]")) == clean);
}

TEST_CASE("A scene pasted from a message reads like the file") {
    CHECK(parse_scene("```toml\nversion = \"1\"\nloops\u00a0= 2\n```", "pasted") == Scene(Changes{{"loops", "2"}}));
}

TEST_CASE("A model's path is taken from the scene's folder") {
    const ScratchFolder folder;
    CHECK(read_scene(folder.write("a.toml", "model = 'mine'")).get(setting::model) == (folder / "mine").string());
}

TEST_CASE("A bad scene is refused with its line and cause") {
    const ScratchFolder folder;
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"lops = 2", "Did you mean \"loops\""},
        {"block = \"paralel\"", "Did you mean \"parallel\""},
        {"block = parallel", "quotes"},
        {"block = “parallel”", "curly quotes"},
        {"loops = 0", "at least 1"},
        {"loops = 2.5", "whole number"},
        {"version = 2", "version 2"},
        {"[loops]", "a word, a number or a list"},
        {"ids = " + std::string(65, '[') + std::string(65, ']'), "limit of 64"},
    }));
    CHECK_THROWS_WITH(read_scene(folder.write("bad.toml", "# a scene\n" + text)),
                      Contains("bad.toml, line 2") && Contains(cause));
}

TEST_CASE("A blank scene file is refused by name, and one that only keeps the defaults opens") {
    const ScratchFolder folder;
    for (const char* blank : {"", " \t\r\n\n", "\xEF\xBB\xBF", "\u00a0\n"})
        CHECK_THROWS_WITH(read_scene(folder.write("blank.toml", blank)), Contains("blank.toml is empty"));
    for (const char* plain : {"version = 1", "# A Blockscope scene\n"})
        CHECK(read_scene(folder.write("plain.toml", plain)) == Scene());
}

TEST_CASE("A list in a scene has the separator that its setting takes") {
    const Session session(parse_scene(R"(model = "looped"
        mute = ["layer1.ffn", "layer1.attn.head1"]
        gains = ["layer1.attn.norm=2", "final_norm=3"]
        compare = ["block=parallel", "loops=2"]
        cost_set = ["layers=24", "devices=2"])",
                                      "lists"));
    const Run& run = *session.run();
    CHECK(run.plan().mute == std::vector<std::string>{"layer1.ffn", "layer1.attn.head1"});
    CHECK(run.request.setup.gains == std::vector<GainScale>{{"layer1.attn.norm", 2}, {"final_norm", 3}});
    CHECK(run.with_b->other->spec().loops == 2);
    CHECK(shown_cost(session.view())->report.query.spec.layers == 24);
}

TEST_CASE("A refusal quotes whole characters of a long value, in whichever setting") {
    std::string value = "x";
    for (int i = 0; i < 100; ++i) value += "é";
    for (const Setting& setting : all_settings()) {
        try {
            const Session session(Scene(Changes{{setting.key, value}}));
        } catch (const InputError& error) {
            INFO(setting.key);
            CHECK(is_utf8(error.what()));
        }
    }
}
