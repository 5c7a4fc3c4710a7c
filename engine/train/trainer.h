#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/graph/builder.h"
#include "engine/train/batch.h"
#include "engine/train/gradients.h"
#include "engine/train/optimiser.h"

namespace blockscope {

/// All that decides a training run.
struct TrainingSetup {
    /// With the task's own spec and recipe.
    explicit TrainingSetup(TaskPtr of) : task(std::move(of)), spec(task->spec), recipe(task->recipe) {}

    TaskPtr task;
    Spec spec;
    Recipe recipe;
    /// Training reads whole examples at once, so the cache settings play no part. Muted parts stay muted.
    Plan plan;
    /// Weights to train on from, fitted to the spec; empty to start from scratch.
    Weights start;
};

/// One step's figures, on its own batch and before its update.
struct StepReport {
    /// The steps taken so far, this one included.
    Index step = 0;
    double loss = 0;
    double accuracy = 0;
    /// Before clipping.
    double gradient_length = 0;
    std::vector<Tally> skills;
};

/// Before the recipe scales them, embeddings are N(0, 1) and matrices uniform within ±1/√inputs. Gains are 1 and biases
/// 0. Each is seeded by its name, so twins that differ in wiring start alike.
Weights starting_weights(const Spec& spec, const Recipe& recipe);

/// A training run that advances one step at a time.
class Trainer {
public:
    /// Throws an InputError if the setup is impossible or too large.
    explicit Trainer(TrainingSetup setup);
    Trainer(const Trainer&) = delete;
    Trainer& operator=(const Trainer&) = delete;

    /// On the next batch of the task's examples, or on the given ones: recipe.batch of them.
    Steps<StepReport> step();
    Steps<StepReport> step(std::span<const Example> examples);

    bool finished() const { return steps_ >= setup_.recipe.steps || divergence_.has_value(); }
    Index steps_taken() const { return steps_; }
    /// A sentence for the user, once the run has diverged.
    const std::optional<std::string>& divergence() const { return divergence_; }
    const TrainingSetup& setup() const { return setup_; }

    /// A copy of the weights as they stand.
    Weights weights() const;
    /// The model as it stands, scored on the test examples under the setup's plan.
    Steps<Model> model() const;

private:
    void watch_for_divergence(const StepReport& report);

    TrainingSetup setup_;
    GraphBuilder builder_;
    Optimiser optimiser_;
    /// The optimiser changes these in place, so they are never handed out.
    Weights live_;
    Trace trace_;
    Gradients gradients_;
    std::vector<float> d_logits_;
    Random random_;
    Index steps_ = 0;
    double first_loss_ = 0;
    Index steps_astray_ = 0;
    std::optional<std::string> divergence_;
};

class Divergence : public InputError {
public:
    using InputError::InputError;
};

/// A whole run, and its scoring. `progress` is told of each step. Throws a Divergence if the run diverges.
Steps<Model> train(TrainingSetup setup, std::function<void(const StepReport&)> progress = {},
                   std::function<void(const Trainer&)> before_step = {});

}  // namespace blockscope
