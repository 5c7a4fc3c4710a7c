#include "engine/train/experiment.h"

#include "engine/train/experiment_file.h"
#include "support/catch.h"
#include "support/fixtures.h"

using namespace blockscope;

namespace {

/// Two seeds of a run that is scored whole and muted, and of one that diverges.
Experiment tiny_experiment() {
    TrainingSetup setup(task_named("xor"));
    setup.recipe.steps = 40;
    setup.recipe.peak_rate = 1e-2;
    TrainingSetup wild = setup;
    wild.recipe.peak_rate = 1e12;
    return {
        .name = "tiny",
        .seeds = {4, 9},
        .runs = {{setup, {{"calm", "whole", setup.spec, {}}, {"calm", "muted", setup.spec, {.mute = {"layer1.attn"}}}}},
                 {wild, {{"wild \"rate\"", "whole", wild.spec, {}}}}}};
}

std::string sample_result() {
    return read_text_file(std::filesystem::path(BLOCKSCOPE_TEST_DIR) /
                          "engine/train/samples/experiment-version-1.json");
}

}  // namespace

TEST_CASE("An experiment reports each seed's own training run") {
    const Experiment experiment = tiny_experiment();
    std::vector<double> done;
    const ExperimentResult result =
        run_experiment(experiment, [&](const ExperimentProgress& progress) { done.push_back(progress.done); }).finish();
    CHECK(result.complete());
    CHECK(std::is_sorted(done.begin(), done.end()));
    CHECK(done.back() > 0.75);
    CHECK(done.back() <= 1);

    REQUIRE(result.points.size() == 3);
    TrainingSetup alone = experiment.runs[0].setup;
    alone.recipe.seed = 9;
    CHECK(result.points[0].accuracies.at(1) == train(alone).finish().training->accuracy);
    CHECK(result.points[0].parameters == count_parameters(alone.spec));
    // Without attention "=" sees neither bit, and a fixed answer is right for half the inputs.
    CHECK(result.points[1].accuracies == std::vector<double>{0.5, 0.5});
    CHECK(result.points[2].diverged_seeds == experiment.seeds);
    CHECK(result.points[2].accuracies.empty());
    CHECK(read_experiment_result(write_experiment_result(result), "result.json") == result);
}

TEST_CASE("An experiment tells of the runs that have finished") {
    const Experiment experiment = tiny_experiment();
    ExperimentResult result;
    Steps<ExperimentResult> steps =
        run_experiment(experiment, [&](const ExperimentProgress& now) { result = now.so_far; });
    CHECK_FALSE(steps.advance({[&](double) { return result.runs_done == 2; }}));
    CHECK_FALSE(result.complete());
    CHECK(result.runs_done == 2);
    CHECK(result.points[0].seeds == std::vector<Index>{4});
}

TEST_CASE("Version 1 of a result still reads, and a damaged one names its fault") {
    const ExperimentResult result = read_experiment_result("\xEF\xBB\xBF" + sample_result(), "sample.json");
    const Spread spread = spread_of(result.points.at(0));
    CHECK(spread.lowest == 0.25);
    CHECK(spread.mean == 0.5);
    CHECK(spread.highest == 0.75);

    const auto [from, to, cause] =
        GENERATE(table<std::string, std::string, std::string>({{"\"version\": 1", "\"version\": 2", "version 1"},
                                                               {"0.75", "75", "from 0 to 1"},
                                                               {"[1, 2]", "[1]", "each seed"},
                                                               {"\"series\"", "\"line\"", "series"}}));
    std::string damaged = sample_result();
    damaged.replace(damaged.find(from), from.size(), to);
    CHECK_THAT(refusal_of([&] { read_experiment_result(damaged, "bad.json"); }),
               Catch::Contains("bad.json") && Catch::Contains(cause));
}
