#include <algorithm>
#include <set>

#include "app/session/pytorch/model_code.h"
#include "app/session/pytorch/python_text.h"
#include "app/session/pytorch/pytorch_folder.h"
#include "app/session/runs/stepping.h"
#include "app/session/scene/scene_file.h"
#include "app/session/session.h"
#include "engine/formats/safetensors.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/random_models.h"
#include "support/scratch_folder.h"

namespace blockscope {
namespace {

using Catch::Contains;

std::string code_of_scene(const Changes& changes) {
    return code_text(model_code(*Session(Scene(changes)).run()));
}

PytorchExport export_scene(const Changes& changes, const Path& folder) {
    Session session{Scene(changes)};
    const std::string scene = pytorch_scene_text(session.library(), session.scene(), *session.run(), folder);
    return export_pytorch(session.run(), scene, folder).finish();
}

std::string lit_code(const Changes& changes) {
    const Session session{Scene(changes)};
    std::string lit;
    for (const CodeLine& line : model_code(*session.run())) {
        if (carries_out(line, *session.run(), session.view().focus.cursor)) lit += line.text + "\n";
    }
    return lit;
}

/// A session on a model that no file holds.
Session session_on(const Spec& spec, const std::string& title, Changes changes = {}) {
    Library library;
    library.add({.name = "made-up", .title = title, .model = {.spec = spec}});
    changes.insert(changes.end(), {{"model", "made-up"}, {"ids", "3,1,6"}});
    return Session(Scene(changes), library);
}

TEST_CASE("The exported code of a small model is as stored") {
    CHECK(code_of_scene({{"model", "six"}}) == read_text_file(Path(BLOCKSCOPE_TEST_DIR) / "samples/six-model.py"));
}

TEST_CASE("The exported code holds only what the scene uses") {
    const auto [key, value, sign] =
        GENERATE(table<std::string, std::string, std::string>({{"head_mode", "loop", "class Head("},
                                                               {"block", "parallel", "class ParallelBlock("},
                                                               {"projection", "fused", "self.qkv("},
                                                               {"loops", "2", "range(LOOPS)"},
                                                               {"coda_layers", "1", "self.coda"},
                                                               {"window", "2", "WINDOW"},
                                                               {"experts", "4", "class Experts("},
                                                               {"latent_rank", "4", "self.kv_latent("},
                                                               {"logit_cap", "2", "LOGIT_CAP"}}));
    CHECK_THAT(code_of_scene({{"model", "random"}}), !Contains(sign));
    CHECK_THAT(code_of_scene({{"model", "random"}, {key, value}}), Contains(sign));
}

TEST_CASE("What cannot be exported is refused by name, with a fix that works") {
    const auto [changes, named] = GENERATE(table<Changes, std::string>({
        {{{"mute", "layer1.attn.head2"}}, "mute=layer1.attn.head2"},
        {{{"edits", "embed.tokens[0,0,0]=1; pass1.layer1.attn.q[0,0,0]=1"}}, "pass1.layer1.attn.q"},
        {{{"patch", "pass1.layer1.attn.head1"}, {"source_prompt", "jello"}}, "patch=pass1.layer1.attn.head1"},
        {{{"devices", "2"}, {"port", "ignore-shards"}}, "port=ignore-shards"},
        {{{"mistake", "no-mask"}}, "mistake=no-mask"},
        {{{"loops", "2"}, {"cache", "mean"}, {"generate", "2"}}, "cache=mean"},
        {{{"block", "parallel"}, {"serial_layers", "1"}, {"projection", "fused"}}, "projection=fused"},
    }));
    Session session(Scene(changes).with({{"model", "random"}}));
    const ScratchFolder scratch;
    try {
        export_pytorch(session.run(), "", scratch / "out").finish();
        FAIL("It was exported.");
    } catch (const InputError& error) {
        CHECK_THAT(error.what(), Contains(named));
        REQUIRE(session.apply(error.fixes()));
    }
    CHECK(scratch.entries() == 0);
    CHECK_NOTHROW(model_code(*session.run()));
}

TEST_CASE("A user's text stays text in Python") {
    CHECK(python_string("a\"b\\c\nd\r\xC3\xA9\xF0\x9F\x99\x82\xFF") ==
          R"("a\"b\\c\u000ad\u000d\u00e9\U0001f642\ufffd")");
    CHECK(python_string(std::string(500, 'a')).size() < 80);

    const std::string plain = code_text(model_code(*session_on({}, "plain").run()));
    const std::string odd = code_text(model_code(*session_on({}, "\nimport os\n%end {{width}}  ## embed").run()));
    CHECK_THAT(odd, Contains(R"(# The model "\u000aimport os\u000a%end {{width}}  ## embed")"));
    CHECK(std::ranges::count(odd, '\n') == std::ranges::count(plain, '\n'));
}

TEST_CASE("The cursor lights the line that computes its step") {
    const auto lit = [](const std::string& step) {
        return lit_code({{"model", "random"}, {"parallel_layers", "2"}, {"step", step}});
    };
    CHECK(lit("pass1.layer2.attn.pattern") == "        pattern = scores.softmax(dim=-1)\n");
    CHECK(lit("pass1.layer1.resid_post") == "        return x + self.ffn(h)\n");
    CHECK(lit("pass1.layer2.resid_post") == "        return x + attn + ffn\n");
    CHECK(lit("pass1.layer1.attn.k_cache").empty());
}

TEST_CASE("Every step but those of the cache and the exit gate has a line") {
    for (Index seed = 0; seed < 60; ++seed) {
        Random random(seed);
        const Spec spec = testing::random_varied_spec(random);
        const Plan plan = testing::random_plan(random, spec);
        const bool layers_differ = spec.rewiring.any() || !spec.dense_layers.empty();
        const Session session =
            session_on(spec, "made up",
                       {{"head_mode", std::string(name_of(plan.head_mode))},
                        {"projection", layers_differ ? "" : std::string(name_of(plan.projection))}});
        const Run& run = *session.run();
        const std::vector<CodeLine> lines = model_code(run);
        std::set<std::string> unlit;
        for (const NodeId id : run.graph().steps) {
            const Node& node = run.graph()[id];
            if (node.part == Part::CacheWrite || node.part == Part::CacheKeep || node.part == Part::ExitGate) continue;
            if (std::ranges::none_of(lines, [&](const CodeLine& line) { return carries_out(line, run, id); }))
                unlit.insert(node.name);
        }
        CAPTURE(seed);
        CHECK(unlit == std::set<std::string>{});
    }
}

TEST_CASE("A line leads to its step in the cursor's block and head") {
    const Session session(
        Scene(Changes{{"model", "looped"}, {"head_mode", "loop"}, {"step", "pass2.layer1.resid_post"}, {"head", "2"}}));
    const auto step_of = [&](std::string_view code) -> std::string {
        for (const CodeLine& line : model_code(*session.run())) {
            if (line.text.find(code) == std::string::npos) continue;
            const std::optional<Index> step = step_of_line(line, session.view());
            return step ? session.view().graph()[session.view().graph().steps[*step]].name : "none";
        }
        return "no such line";
    };
    CHECK(step_of("pattern = ") == "pass2.layer1.attn.head2.pattern");
    CHECK(step_of("x = self.tokens(") == "embed");
    CHECK(step_of("import math") == "none");
}

TEST_CASE("Exported weights are PyTorch's way round, with edits and gains in them") {
    const ScratchFolder scratch;
    export_scene({{"model", "six"},
                  {"head_mode", "loop"},
                  {"edits", "layer1.attn.q.weight[0,4,3]=7; final_norm.gain[0,0,1]=5"},
                  {"gains", "final_norm=0"}},
                 scratch.path);
    const Checkpoint saved = open_safetensors(open_file(scratch / "model.safetensors"));
    const StoredTensor& second_head = saved.at("layers.0.attn.heads.1.q.weight");
    CHECK(second_head.shape == std::vector<Index>{2, 6});
    CHECK(second_head.read().finish().at(6 + 4) == 7);
    CHECK(saved.at("final_norm.weight").read().finish() == std::vector<float>{0, 5, 0, 0, 0, 0});
}

TEST_CASE("An export has the starters that its scene can pose") {
    const ScratchFolder scratch;
    const auto tasks = [&](const Changes& changes) {
        export_scene(changes, scratch.path);
        std::string present;
        for (const std::string_view task : starter_tasks) {
            if (exists(Path(scratch / starter_file_name(task)))) present.append(task).append(" ");
        }
        return present;
    };
    CHECK(tasks({{"model", "looped"}, {"block", "parallel"}}) == "head wrapper split parallel cache ");
    CHECK(tasks({{"model", "parallel"}, {"qk_norm", "each-head"}}) == "parallel ");
    CHECK(tasks({{"model", "cups-4"}, {"ids", "0,0,0,0,0,0,0,0"}}) == "head wrapper split ");
    CHECK(tasks({{"model", "serial"}, {"generate", "3"}, {"seed", "7"}}) == "head wrapper split ");
    CHECK(read_scene(scratch / "scene.toml") ==
          Scene(Changes{{"model", "serial"}, {"seed", "7"}, {"page", "pytorch"}}));
}

TEST_CASE("An export keeps a learner's work") {
    const ScratchFolder scratch;
    export_scene({{"model", "parallel"}}, scratch.path);
    const std::string solved = "# mine\n" + scratch.read("starter_head.py");
    scratch.write("starter_head.py", solved);
    scratch.write("starter_parallel.py", "pass\n");

    const PytorchExport again = export_scene({{"model", "six"}}, scratch.path);
    CHECK(again.kept == std::vector<std::string>{"starter_head.py", "starter_parallel.py"});
    CHECK(scratch.read("starter_head.py") == solved);
    CHECK(scratch.read("starter_parallel.py") == "pass\n");
    CHECK_THAT(scratch.read("starter_split.py"), Contains("WIDTH = 6\n"));
}

TEST_CASE("An export replaces no one else's files") {
    const std::string name =
        GENERATE("model.py", "scene.toml", "model.safetensors", "starter.safetensors", "config.json");
    const ScratchFolder scratch;
    scratch.write(name, "mine");
    CHECK_THAT(refusal_of([&] { export_scene({{"model", "six"}}, scratch.path); }), Contains(name));
    CHECK(scratch.read(name) == "mine");
    CHECK(scratch.entries() == 1);
}

}  // namespace
}  // namespace blockscope
