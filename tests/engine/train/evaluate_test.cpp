#include "engine/train/evaluate.h"

#include <set>

#include "engine/train/trainer.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

/// The same examples, one at a time, as the window would decode them.
Evaluation evaluate_singly(const Task& task, const Spec& spec, const Plan& plan, const Weights& weights,
                           const std::vector<Intervention>& edits, Index examples) {
    Random random(0, "test examples");
    Evaluation total;
    double targets = 0;
    for (Index number = 0; number < examples; ++number) {
        const Example example = task.example(random, number, Split::Test);
        Inference run(spec, plan, weights, edits);
        bool all_right = true;
        for (Index end = example.prompt; end <= std::ssize(example.ids); ++end, ++targets) {
            run.feed(std::span(example.ids).first(end).subspan(run.ids().size())).finish();
            const Index target = example.targets[end - 1];
            all_right = all_right && choose_token(run.logits(), {}, 0) == target;
            total.loss -= std::log(sampling_chances(run.logits(), {.temperature = 1})[target]);
        }
        total.accuracy += all_right ? 1 / static_cast<double>(examples) : 0;
    }
    total.loss /= targets;
    return total;
}

}  // namespace

TEST_CASE("Evaluation in batches equals decoding one example at a time, under any plan and edits") {
    TrainingSetup setup(task_named("reverse"));
    setup.spec.layers = 1;
    setup.spec.loops = 2;
    setup.recipe.steps = 100;
    const Weights weights = train(setup).finish().weights;

    const std::vector<std::pair<Plan, std::vector<Intervention>>> cases{
        {{}, {}},
        {{.cache = CachePolicy::First}, {}},
        {{.cache = CachePolicy::Mean}, {}},
        {{.devices = 2, .port = Port::IgnoreShards}, {}},
        {{.use_cache = false, .mute = {"pass2.layer1.attn.head2"}}, {}},
        {{}, {set_cell("embed", {0, 1, 3}, 9)}},
        {{}, {set_cell("head.weight", {0, 0, 0}, 5)}}};
    std::set<double> losses;
    for (const auto& [plan, edits] : cases) {
        const Evaluation batched = evaluate(*setup.task, setup.spec, plan, weights, edits, 24).finish();
        const Evaluation single = evaluate_singly(*setup.task, setup.spec, plan, weights, edits, 24);
        CHECK(batched.accuracy == Approx(single.accuracy));
        CHECK(batched.loss == Approx(single.loss).epsilon(1e-4));
        losses.insert(batched.loss);
    }
    CHECK(losses.size() == cases.size());
}

TEST_CASE("A score counts what its task asks for") {
    const std::vector<Example> examples{{{0, 0}, {1, 0}}, {{0}, {0}}};
    const Batch batch(examples, 2);
    // Token 0 has a chance of 3/4 everywhere: one miss, then two hits.
    const float odds = std::log(3.0F);
    const std::vector<float> logits{odds, 0, odds, 0, odds, 0, odds, 0};
    const auto [scoring, accuracy] = GENERATE(
        table<Scoring, double>({{Scoring::LastToken, 1}, {Scoring::WholeAnswer, 0.5}, {Scoring::EachToken, 2.0 / 3}}));
    Score score;
    score.add(batch, logits, scoring);
    CHECK(score.accuracy() == Approx(accuracy));
    CHECK(score.loss() == Approx(-std::log(0.25 * 0.75 * 0.75) / 3));
}
