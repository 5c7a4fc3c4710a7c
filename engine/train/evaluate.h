#pragma once

#include <vector>

#include "engine/graph/plan.h"
#include "engine/graph/trace.h"
#include "engine/train/task.h"

namespace blockscope {

struct Evaluation {
    /// From 0 to 1, as the task's Scoring counts it.
    double accuracy = 0;
    /// Mean cross-entropy in nats, over all targets.
    double loss = 0;
    Index examples = 0;
    /// The accuracy of each of the task's skills.
    std::vector<double> skills;
};

/// A trained model's record and every later score are on these, so that one model has one accuracy.
constexpr Index test_examples = 2048;

/// Throws an InputError if a model of this spec cannot read the task's examples.
void check_suits(const Task& task, const Spec& spec);

/// Scores a model on test examples, which are the same every time and drawn apart from any training run's. Each
/// prompt is one forward pass and each later token another, through the plan's cache.
Steps<Evaluation> evaluate(const Task& task, Spec spec, Plan plan, Weights weights,
                           std::vector<Intervention> interventions = {}, Index examples = test_examples);

}  // namespace blockscope
