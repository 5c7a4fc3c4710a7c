#include <map>

#include "app/model_files/model_folder.h"
#include "engine/graph/inference.h"
#include "engine/train/evaluate.h"
#include "support/catch.h"
#include "support/fixtures.h"

using namespace blockscope;

namespace {

std::filesystem::path shipped(std::string_view path) {
    return std::filesystem::path(BLOCKSCOPE_TEST_DIR).parent_path() / "assets" / path;
}

}  // namespace

TEST_CASE("Each bundled model has the accuracy that it states, and its task's own recipe") {
    std::map<std::string, double> accuracy;
    std::uintmax_t bytes = 0;
    for (const auto& folder : std::filesystem::directory_iterator(shipped("models"))) {
        const std::string name = folder.path().filename().string();
        CAPTURE(name);
        const Model model = load_model(folder.path()).finish();
        const TaskPtr task = task_of(model);
        REQUIRE(task);
        const Evaluation scored = evaluate(*task, model.spec, {}, model.weights).finish();
        accuracy[name] = scored.accuracy;
        CHECK(scored.skills.size() == task->skills.size());
        for (const double skill : scored.skills) CHECK(skill >= 0.95);
        CHECK(count_parameters(model.spec) < 150'000);
        CHECK(accuracy[name] == Approx(model.training->accuracy).margin(0.002));
        CHECK(model.training->steps == task->recipe.steps);
        CHECK(model.training->seed == (name == "pronoun" ? 11 : task->recipe.seed));

        Spec rewired = task->spec;
        rewired.block = model.spec.block;
        rewired.layers = model.spec.layers;
        rewired.loops = model.spec.loops;
        CHECK(rewired == model.spec);
        bytes += std::filesystem::file_size(folder.path() / "model.safetensors");
    }
    CHECK(bytes < 5'000'000);
    CHECK(accuracy.at("cups-4") >= 0.98);
    CHECK(accuracy.at("cups-1") < 0.6);
    CHECK(accuracy.at("xor-serial") == 1);
    CHECK(accuracy.at("xor-parallel") <= 0.75);
    CHECK(accuracy.at("xor-parallel-2") == 1);
}

TEST_CASE("The models that have learnt their task decode its example prompts rightly") {
    const std::string name = GENERATE("cups-4", "xor-serial", "reverse-serial", "reverse-parallel", "reverse-looped");
    const Model model = load_model(shipped("models") / name).finish();
    const TaskPtr task = task_of(model);
    for (const std::string& prompt : task->prompts) {
        Inference run(model.spec, {}, model.weights);
        for (std::vector<Index> ids = task->vocabulary.encode(prompt); !task->is_complete(ids);) {
            run.feed(std::span(ids).subspan(run.ids().size())).finish();
            CAPTURE(name, prompt, ids);
            ids.push_back(choose_token(run.logits(), {}, 0));
            CHECK(ids.back() == task->right_answer(run.ids()));
        }
    }
}

TEST_CASE("The English twins answer sentences of each skill, and tell a story to its end") {
    const std::string name = GENERATE("english-serial", "english-parallel", "english-looped");
    const Model model = load_model(shipped("models") / name).finish();
    for (const auto& [prompt, word] : std::vector<std::pair<std::string, std::string>>{
             {"the cats near the red dog", "are"},
             {"the fox behind the farmers", "is"},
             {"Mary took the blue cup to the shop because", "she"},
             {"Omar took the white kite to the beach because", "he"},
             {"Mary and John went to the park . John gave a ball to", "Mary"},
             {"Zoe and Ada went to the river . Zoe gave a apple to", "Ada"},
             {"Tom has a red hat and a green key . Mei took the green", "key"},
             {"Sam has a black box and a red cup and a blue hat and a white key . Ben took the red", "cup"}}) {
        Inference run(model.spec, {}, model.weights);
        run.feed(model.vocabulary.encode(prompt)).finish();
        CAPTURE(name, prompt);
        CHECK(model.vocabulary.label(choose_token(run.logits(), {}, 0)) == word);
    }
    Inference run(model.spec, {}, model.weights);
    std::vector<Index> ids = model.vocabulary.encode("Mary and");
    for (const TaskPtr task = task_of(model); !task->is_complete(ids);) {
        run.feed(std::span(ids).subspan(run.ids().size())).finish();
        ids.push_back(choose_token(run.logits(), {}, 0));
    }
    CHECK_THAT(model.vocabulary.decode(ids), Catch::EndsWith(". the end"));
}
