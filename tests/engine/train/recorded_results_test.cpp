// Keeps assets/experiments from going stale. Most of its runs are too slow to repeat here, and end elsewhere when the
// kernels round differently. So each result is recorded with a fingerprint, which is quick to take again and stable.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "app/model_files/model_folder.h"
#include "engine/base/text.h"
#include "engine/train/evaluate.h"
#include "engine/train/experiment_file.h"
#include "engine/train/experiment_list.h"
#include "support/catch.h"
#include "support/fixtures.h"

using namespace blockscope;

namespace {

/// The experiments whose points make up one file of results.
struct Recording {
    std::string name;
    std::vector<Experiment> parts;

    std::string result_path() const { return BLOCKSCOPE_TEST_DIR "/../assets/experiments/" + name + ".json"; }
    std::string fingerprint_path() const { return BLOCKSCOPE_TEST_DIR "/engine/train/fingerprints/" + name + ".json"; }
    ExperimentResult recorded() const { return read_experiment_result(read_text_file(result_path()), name); }
};

Experiment other_seeds_of(const std::string& bundled, Index last_seed) {
    const Model model = load_model(BLOCKSCOPE_TEST_DIR "/../assets/models/" + bundled).finish();
    TrainingSetup setup(task_of(model));
    setup.spec = model.spec;
    Experiment experiment{.runs = {{setup, {{bundled, "as trained", setup.spec, {}}}}}};
    for (Index seed = 2; seed <= last_seed; ++seed) experiment.seeds.push_back(seed);
    return experiment;
}

std::vector<Recording> all_recordings() {
    std::vector<Recording> all;
    for (const Experiment& experiment : built_in_experiments()) all.push_back({experiment.name, {experiment}});
    all.push_back({"other-seeds",
                   {other_seeds_of("cups-4", 10), other_seeds_of("xor-serial", 10), other_seeds_of("xor-parallel", 10),
                    other_seeds_of("xor-parallel-2", 10), other_seeds_of("reverse-serial", 3),
                    other_seeds_of("reverse-parallel", 3), other_seeds_of("reverse-looped", 3)}});
    return all;
}

ExperimentResult run_in_full(const Experiment& experiment) {
    return run_experiment(experiment).finish();
}

ExperimentResult run_recording(const Recording& recording, ExperimentResult (*run)(const Experiment&) = run_in_full) {
    if (recording.parts.size() == 1) return run(recording.parts[0]);
    ExperimentResult whole{recording.name,
                           "Each bundled model's train command with --set seed=N. Accuracy on 2,048 test examples, to "
                           "three decimals."};
    for (const Experiment& part : recording.parts) {
        ExperimentResult result = run(part);
        whole.runs += result.runs;
        whole.runs_done += result.runs_done;
        for (ResultPoint& point : result.points) {
            for (double& accuracy : point.accuracies) accuracy = std::round(1000 * accuracy) / 1000;
            whole.points.push_back(std::move(point));
        }
    }
    return whole;
}

struct RunFingerprint {
    /// In full, because a short run cannot feel a small change to the steps, the warm-up or the clipping.
    std::string recipe;
    /// The test loss under each measurement, after the whole schedule has been squeezed into a few steps.
    std::vector<double> losses;
};

RunFingerprint fingerprint_of(const ExperimentRun& run, const std::vector<Index>& seeds) {
    // Bound like this, a new field of Recipe does not compile until it is listed.
    const auto& [steps, batch, own_seed, rate, warm_up, beta1, beta2, decay, clip, attention, embedding] =
        run.setup.recipe;
    RunFingerprint fingerprint{
        fmt::format("seeds {}, {} x {}, rate {}, warm-up {}, betas {} {}, decay {}, clip {}, attention {}",
                    fmt::join(seeds, " "), steps, batch, rate, warm_up, beta1, beta2, decay, clip, attention)};
    if (embedding != 1) fingerprint.recipe += fmt::format(", embeddings {}", embedding);
    TrainingSetup setup = run.setup;
    setup.recipe.seed = seeds.front();
    setup.recipe.steps = 20;
    Trainer trainer(setup);
    while (!trainer.finished()) trainer.step().finish();
    const Weights weights = trainer.weights();
    for (const Measurement& each : run.measurements)
        fingerprint.losses.push_back(evaluate(*setup.task, each.spec, each.plan, weights, {}, 64).finish().loss);
    return fingerprint;
}

std::vector<RunFingerprint> fingerprints_of(const Recording& recording) {
    std::vector<RunFingerprint> all;
    for (const Experiment& part : recording.parts) {
        for (const ExperimentRun& run : part.runs) all.push_back(fingerprint_of(run, part.seeds));
    }
    return all;
}

/// Ties a fingerprint to the accuracies that were recorded with it.
std::string checksum_of(const ExperimentResult& result) {
    return fmt::format("{:016x}", Random(0, write_experiment_result(result)).bits());
}

std::string fingerprint_file(const Recording& recording, const ExperimentResult& result) {
    std::vector<std::string> runs;
    for (const RunFingerprint& run : fingerprints_of(recording)) {
        runs.push_back(fmt::format("    {{\"recipe\": {},\n     \"losses\": [{:.8f}]}}", json_string(run.recipe),
                                   fmt::join(run.losses, ", ")));
    }
    return fmt::format("{{\n  \"result_checksum\": \"{}\",\n  \"runs\": [\n{}\n  ]\n}}\n", checksum_of(result),
                       joined(runs, ",\n"));
}

}  // namespace

TEST_CASE("Each recorded result is complete, and is of the experiment as it now stands", "[recorded]") {
    for (const Recording& recording : all_recordings()) {
        CAPTURE(recording.name);
        ExperimentResult outline = recording.recorded();
        CHECK(outline.complete());
        outline.runs_done = 0;
        auto point = outline.points.begin();
        for (const Experiment& part : recording.parts) {
            for (const ExperimentRun& run : part.runs) {
                for (std::size_t i = 0; i < run.measurements.size() && point != outline.points.end(); ++i, ++point) {
                    CHECK(std::exchange(point->seeds, {}) == part.seeds);
                    point->accuracies.clear();
                }
            }
        }
        CHECK(outline == run_recording(recording, result_before_any_run));
    }
    const std::filesystem::directory_iterator files(BLOCKSCOPE_TEST_DIR "/../assets/experiments");
    CHECK(std::distance(begin(files), end(files)) == std::ssize(all_recordings()));
}

TEST_CASE("Training still does what it did when the accuracies were recorded", "[recorded]") {
    for (const Recording& recording : all_recordings()) {
        INFO("If the change is meant, record the results again: engine_tests [record] -c " + recording.name);
        const JsonValue then = JsonValue::parse(read_text_file(recording.fingerprint_path()), recording.name);
        CHECK(checksum_of(recording.recorded()) == then.at("result_checksum").text());

        const std::vector<JsonValue> runs = then.at("runs").items();
        const std::vector<RunFingerprint> now = fingerprints_of(recording);
        REQUIRE(now.size() == runs.size());
        for (std::size_t run = 0; run < now.size(); ++run) {
            CAPTURE(run);
            CHECK(now[run].recipe == runs[run].at("recipe").text());
            std::vector<double> losses;
            for (const JsonValue& loss : runs[run].at("losses").items()) losses.push_back(loss.real());
            // The kernels differ by under 1e-7 here; small changes to the optimiser move a loss by 5e-5 or more.
            CHECK_THAT(now[run].losses, Catch::Approx(losses).epsilon(0).margin(1e-5));
        }
    }
}

TEST_CASE("The runs that are quick enough to repeat in full reach their recorded accuracies", "[recorded]") {
    const ExperimentResult recorded = all_recordings().back().recorded();
    // Seed 4 is the one with which a parallel block stops at 50%.
    const auto [bundled, seed] = GENERATE(table<std::string, Index>(
        {{"xor-serial", 2}, {"xor-parallel", 2}, {"xor-parallel", 4}, {"xor-parallel-2", 2}}));
    Experiment experiment = other_seeds_of(bundled, seed);
    experiment.seeds = {seed};
    const auto point = std::ranges::find(recorded.points, bundled, &ResultPoint::series);
    REQUIRE(point != recorded.points.end());
    CHECK(run_experiment(experiment).finish().points.at(0).accuracies.at(0) == point->accuracies.at(seed - 2));
}

// Hidden, because it takes minutes and writes to the source tree.
TEST_CASE("Record the results and their fingerprints again", "[.record]") {
    for (const Recording& recording : all_recordings()) {
        DYNAMIC_SECTION(recording.name) {
            const ExperimentResult result = run_recording(recording);
            write_file_atomically(recording.result_path(), write_experiment_result(result));
            write_file_atomically(recording.fingerprint_path(), fingerprint_file(recording, result));
        }
    }
}
