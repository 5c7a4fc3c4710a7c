#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/train/trainer.h"

namespace blockscope {

/// One way of scoring a run's weights, and the point of the chart that the score belongs to.
struct Measurement {
    std::string series;
    /// The place on the x axis, as it is labelled: "4", "per-pass".
    std::string x;
    Spec spec;
    Plan plan;
};

/// A model to train once for each seed.
struct ExperimentRun {
    TrainingSetup setup;
    std::vector<Measurement> measurements;
};

struct Experiment {
    /// "loops"; its recorded result is assets/experiments/NAME.json.
    std::string name;
    std::string title;
    std::string question;
    std::string x_label;
    std::vector<Index> seeds;
    std::vector<ExperimentRun> runs;
};

/// One model's accuracy over the seeds, with what it costs.
struct ResultPoint {
    std::string series;
    std::string x;
    Index parameters = 0;
    /// For the last token of an example, with 4 bytes a cached value.
    Index decode_flops = 0;
    Index cache_bytes = 0;
    /// The seeds that have finished, and their accuracies from 0 to 1. A run that diverged has no accuracy.
    std::vector<Index> seeds;
    std::vector<double> accuracies;
    std::vector<Index> diverged_seeds;

    bool operator==(const ResultPoint&) const = default;
};

struct Spread {
    double lowest = 0;
    double mean = 0;
    double highest = 0;
};
/// All 0 while no seed has finished.
Spread spread_of(const ResultPoint& point);

struct ExperimentResult {
    std::string name;
    /// How the figures were obtained, in a sentence or two.
    std::string method;
    /// Every point is there from the start, in the order of the runs.
    std::vector<ResultPoint> points;
    Index runs_done = 0;
    Index runs = 0;

    bool complete() const { return runs_done == runs; }
    bool operator==(const ExperimentResult&) const = default;
};

struct ExperimentProgress {
    const ExperimentResult& so_far;
    /// Of the run in hand.
    StepReport step;
    /// Of the whole experiment's arithmetic, from 0 to 1.
    double done = 0;
};

/// With its method and all its points, none of them measured.
ExperimentResult result_before_any_run(const Experiment& experiment);

/// Trains the runs one by one, all of them for one seed before the next. `progress` is called after each step.
Steps<ExperimentResult> run_experiment(const Experiment& experiment,
                                       std::function<void(const ExperimentProgress&)> progress = {});

}  // namespace blockscope
