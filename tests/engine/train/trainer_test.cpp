#include "engine/train/trainer.h"

#include <thread>

#include "app/model_files/model_folder.h"
#include "engine/formats/safetensors.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/random_models.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

/// The designs and the recipe of tests/reference/training_steps.py.
TrainingSetup pytorch_setup(bool parallel) {
    TrainingSetup setup(task_named("cups"));
    setup.recipe = {.steps = 6, .batch = 3, .peak_rate = 0.02, .warm_up = 0.34, .weight_decay = 0.1};
    Spec& spec = setup.spec;
    spec.width = 8;
    spec.heads = spec.kv_heads = 2;
    spec.head_width = 4;
    spec.ffn_width = 12;
    spec.layers = parallel ? 2 : 1;
    spec.loops = parallel ? 1 : 3;
    if (!parallel) return setup;
    spec.block = Block::Parallel;
    spec.norm = NormKind::Layer;
    spec.activation = Activation::Gelu;
    spec.biases.ffn = spec.tied_head = true;
    return setup;
}

TrainingSetup brief_setup(std::string_view task, Index steps) {
    TrainingSetup setup(task_named(task));
    setup.recipe.steps = steps;
    setup.recipe.batch = 4;
    return setup;
}

double xor_accuracy(Block block, Index layers, Index seed) {
    TrainingSetup setup(task_named("xor"));
    setup.spec.block = block;
    setup.spec.layers = layers;
    setup.recipe.seed = seed;
    return train(setup).finish().training->accuracy;
}

}  // namespace

TEST_CASE("Six whole training steps agree with PyTorch, however the work is arranged") {
    const bool parallel = GENERATE(false, true);
    TrainingSetup setup = pytorch_setup(parallel);
    setup.plan =
        GENERATE(Plan{}, Plan{.head_mode = HeadMode::Loop}, Plan{.projection = Projection::Fused, .devices = 2});
    const Checkpoint expected =
        open_safetensors(open_file(std::filesystem::path(BLOCKSCOPE_TEST_DIR) / "reference/training" /
                                   (parallel ? "parallel.safetensors" : "looped.safetensors")));
    for (const WeightSlot& slot : weight_slots(setup.spec)) {
        auto tensor = std::make_shared<Tensor>(slot.shape);
        tensor->values = expected.at("start." + slot.name).read().finish();
        setup.start.emplace(slot.name, tensor);
    }

    Trainer trainer(setup);
    const std::vector<float> ids = expected.at("ids").read().finish();
    const std::vector<float> targets = expected.at("targets").read().finish();
    for (Index step = 0, at = 0; step < setup.recipe.steps; ++step) {
        std::vector<Example> examples;
        for (Index i = 0; i < setup.recipe.batch; ++i, at += 8) {
            examples.push_back(
                {{ids.begin() + at, ids.begin() + at + 8}, {targets.begin() + at, targets.begin() + at + 8}});
        }
        const StepReport report = trainer.step(examples).finish();
        CHECK(report.loss == Approx(expected.at("losses").read().finish()[step]).epsilon(1e-5));
        CHECK(report.gradient_length == Approx(expected.at("lengths").read().finish()[step]).epsilon(1e-4));
    }
    CHECK(trainer.finished());
    for (const auto& [name, tensor] : trainer.weights()) {
        CAPTURE(name);
        CHECK(largest_gap(tensor->values, expected.at("end." + name).read().finish()) < 2e-5);
        CHECK(setup.start.at(name)->values == expected.at("start." + name).read().finish());
    }
}

TEST_CASE("The gradient of a whole graph, through its cache, predicts how the logits move") {
    const int seed = GENERATE(range(0, 30));
    Random random(seed);
    Spec spec = random_varied_spec(random);
    if (spec.activation == Activation::Relu) spec.activation = Activation::Gelu;
    Plan plan = random_plan(random, spec);
    plan.port = any_of<Port>(random);
    const Inference run = run_text(spec, plan);
    Gradients gradients;
    std::vector<float> first_logit(spec.vocabulary);
    first_logit[0] = 1;
    gradients.compute(run.graph(), run.trace(), run.graph().calls.back().logits, first_logit).finish();

    for (const std::string name :
         {"embed.tokens", "layer1.attn.k.weight", "layer1.attn.norm.gain", "layer1.ffn.up.weight", "adapter.weight",
          "layer1.attn.kv_latent.weight", "layer1.attn.k_up.weight", "layer1.attn.k_norm.gain",
          "layer1.ffn.router.weight", "layer1.ffn.expert2.up.weight"}) {
        if (!run.graph().weights.contains(name)) continue;
        const std::span<const float> gradient = gradients.of(run.graph().weights.at(name));
        const Index at = std::ranges::max_element(gradient, {}, [](float g) { return std::abs(g); }) - gradient.begin();
        const Tensor& weight = *run.trace().weights().at(name);
        const Cell cell{0, at / weight.shape.columns.size, at % weight.shape.columns.size};
        const auto logit = [&](float nudge) {
            return run_text(spec, plan, 2, {set_cell(name, cell, weight.values[at] + nudge)}).logits()[0];
        };
        CAPTURE(seed, name);
        CHECK(gradient[at] == Approx((logit(1e-3F) - logit(-1e-3F)) / 2e-3).epsilon(0.02).margin(2e-3));
    }
}

TEST_CASE("A seed decides a run, on any thread and beside any other run", "[threads]") {
    TrainingSetup setup = brief_setup("reverse", 20);
    std::optional<Model> on_worker;
    std::thread worker([&] { on_worker = train(setup).finish(); });
    const Model here = train(setup).finish();
    worker.join();
    CHECK(same_numbers(here.weights, on_worker->weights));
    setup.recipe.seed = 2;
    CHECK_FALSE(same_numbers(here.weights, train(setup).finish().weights));
}

TEST_CASE("One serial layer or two parallel ones learn XOR, and one parallel layer cannot") {
    CHECK(xor_accuracy(Block::Serial, 1, Recipe{}.seed) == 1);
    CHECK(xor_accuracy(Block::Parallel, 2, Recipe{}.seed) == 1);
    for (Index seed = 0; seed < 4; ++seed) CHECK(xor_accuracy(Block::Parallel, 1, seed) <= 0.75);
}

TEST_CASE("A trained model reloads to the same logits, and knows its task") {
    const std::string name = GENERATE(from_range(task_names()));
    const Model model = train(brief_setup(name, 5)).finish();
    const ScratchFolder folder;
    save_model(model, folder.path);
    const Model loaded = load_model(folder.path).finish();
    CHECK(loaded.training == model.training);
    REQUIRE(task_of(loaded));

    const std::vector<Index> prompt = loaded.vocabulary.encode(task_of(loaded)->prompts.front());
    Inference before(model.spec, {}, model.weights);
    Inference after(loaded.spec, {}, loaded.weights);
    before.feed(prompt).finish();
    after.feed(prompt).finish();
    CHECK(largest_gap(before.logits(), after.logits()) == 0);
}

TEST_CASE("Weights handed out stay as they were while training goes on") {
    Trainer trainer(brief_setup("cups", 5));
    const Weights first = trainer.weights();
    trainer.step().finish();
    CHECK(same_numbers(first, starting_weights(trainer.setup().spec, trainer.setup().recipe)));
    CHECK_FALSE(same_numbers(first, trainer.weights()));
}

TEST_CASE("Progress reports every step") {
    std::vector<Index> steps;
    train(brief_setup("xor", 3), [&](const StepReport& report) { steps.push_back(report.step); }).finish();
    CHECK(steps == std::vector<Index>{1, 2, 3});
}

TEST_CASE("A run that diverges stops and says so") {
    TrainingSetup setup = brief_setup("cups", 200);
    setup.recipe.peak_rate = GENERATE(10.0, 1e12);
    setup.recipe.weight_decay = 0;
    CHECK_THAT(refusal_of([&] { train(setup).finish(); }), Catch::Contains("Training diverged at step"));
}

TEST_CASE("Impossible training is refused before it starts") {
    const auto refusal = [](auto change) {
        TrainingSetup setup = brief_setup("cups", 5);
        change(setup);
        return refusal_of([&] { Trainer{setup}.step().finish(); });
    };
    CHECK_THAT(refusal([](TrainingSetup& s) { s.recipe.steps = 0; }), Catch::Contains("steps is 0"));
    CHECK_THAT(refusal([](TrainingSetup& s) { s.recipe.peak_rate = NAN; }), Catch::Contains("learning rate"));
    CHECK_THAT(refusal([](TrainingSetup& s) { s.spec.loops = 65; }), Catch::Contains("limit of 64"));
    CHECK_THAT(refusal([](TrainingSetup& s) { s.spec.max_positions = 4; }), Catch::Contains("8 learned positions"));
    CHECK_THAT(refusal([](TrainingSetup& s) { s.spec.vocabulary = 32; }), Catch::Contains("6 tokens"));
    CHECK_THAT(refusal([](TrainingSetup& s) { s.spec.ffn_width = 4'000'000; }), Catch::Contains("limit of 2 GiB"));
}
