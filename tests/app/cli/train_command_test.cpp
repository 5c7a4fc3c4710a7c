#include <nlohmann/json.hpp>

#include "app/session/session.h"
#include "engine/train/trainer.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

TEST_CASE("train saves a model that reloads to the logits it had in memory", "[training]") {
    const ScratchFolder folder;
    const std::string out = (folder / "new" / "model").string();
    const Outcome trained = run_blockscope({"train", "--task", "XOR", "--set", "block=parallel", "--set", "seed=3",
                                            "--steps", "60", "--out", out, "--json"});
    REQUIRE(trained.status == 0);
    CHECK_THAT(trained.errors, Contains("step 60 of 60"));

    TrainingSetup setup(task_named("xor"));
    setup.spec.block = Block::Parallel;
    setup.recipe.seed = 3;
    setup.recipe.steps = 60;
    const Model model = train(setup).finish();
    const nlohmann::json printed = nlohmann::json::parse(trained.out);
    CHECK(printed["accuracy"] == model.training.value().accuracy);
    CHECK(printed["loss"] == model.training.value().loss);
    CHECK(printed["parameters"] == count_parameters(model.spec));

    const Session reloaded(Scene(Changes{{"model", out}}));
    Inference in_memory(model.spec, {}, model.weights);
    in_memory.feed(reloaded.run()->request.prompt).finish();
    CHECK(std::ranges::equal(in_memory.logits(), reloaded.run()->inference.logits()));
}

TEST_CASE("train refuses bad input before it starts, and leaves nothing behind", "[training]") {
    const ScratchFolder folder;
    const std::string out = (folder / "new" / "model").string();
    const std::string empty = folder.write("empty.txt", "").string();
    folder.write("config.json", "{}");
    const auto refusal = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"train", "--out", out, "--task"});
        const Outcome outcome = run_blockscope(words);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, !Contains("batch accuracy"));
        return outcome.errors;
    };
    CHECK_THAT(refusal({"cup"}), Contains("Did you mean \"cups\""));
    CHECK_THAT(refusal({"xor", "--out", empty + "/model"}), Contains("empty.txt"));
    CHECK_THAT(refusal({"xor", "--out", folder.path.string()}), Contains("did not save"));
    CHECK_THAT(refusal({"xor", "--set", "mute=layer1.attn"}), Contains("no part in training"));
    CHECK_THAT(refusal({"xor", "--set", "loops=65"}), Contains("64"));
    CHECK_THAT(refusal({"xor", "--text", empty}), Contains("--task text"));
    CHECK_THAT(refusal({"text", "--text", empty}), Contains("is empty"));
    CHECK(folder.entries() == 2);
}

TEST_CASE("train reports divergence and saves nothing", "[training]") {
    const ScratchFolder folder;
    const Outcome outcome =
        run_blockscope({"train", "--task", "xor", "--rate", "1000", "--out", (folder / "m").string()});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, Contains("diverged at step"));
    CHECK(folder.entries() == 0);
}
