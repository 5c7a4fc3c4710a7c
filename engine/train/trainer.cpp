#include "engine/train/trainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/graph/run_limits.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

Plan without_cache(Plan plan) {
    plan.use_cache = false;
    return plan;
}

TrainingSetup checked_setup(TrainingSetup setup) {
    validate(setup.recipe);
    const RunEstimate example = check_run_limits(setup.spec, without_cache(setup.plan), setup.task->tokens, 1);
    check_suits(*setup.task, setup.spec);
    // A weight, its gradient, its two moments and the copy that is handed out.
    constexpr Index bytes_per_parameter = 5 * sizeof(float);
    const Index bytes = checked_sum(checked_product(example.trace_bytes, setup.recipe.batch),
                                    checked_product(count_parameters(setup.spec), bytes_per_parameter));
    if (bytes > limits::trace_bytes) {
        throw InputError(
            fmt::format("Training this model on batches of {} would take about {:.1f} GiB, over the limit "
                        "of 2 GiB. Use a smaller model or batch.",
                        setup.recipe.batch, static_cast<double>(bytes) / 0x1p30));
    }
    return setup;
}

Tensor starting_weight(const WeightSlot& slot, const Spec& spec, const Recipe& recipe) {
    const bool steers_attention = slot.name == "embed.positions" || slot.name.ends_with(".attn.q.weight") ||
                                  slot.name.ends_with(".attn.k.weight") ||
                                  slot.name.ends_with(".attn.q_content.weight") ||
                                  slot.name.ends_with(".attn.q_position.weight");
    double scale = steers_attention ? recipe.attention_start : 1;
    if (slot.kind == WeightKind::Matrix) scale /= std::sqrt(slot.shape.rows.size);
    if (slot.kind == WeightKind::Embedding) scale *= recipe.embedding_start;
    // A tied embedding is the head too, and at full size would start with huge logits.
    if (slot.kind == WeightKind::Embedding && spec.tied_head) scale /= std::sqrt(spec.width);

    Tensor tensor(slot.shape);
    Random random(recipe.seed, slot.name);
    for (float& value : tensor.values) {
        switch (slot.kind) {
            case WeightKind::Embedding: value = static_cast<float>(random.normal() * scale); break;
            case WeightKind::Matrix: value = static_cast<float>(random.symmetric(scale)); break;
            case WeightKind::Gain: value = 1; break;
            case WeightKind::Bias: break;
        }
    }
    return tensor;
}

/// Copies of the setup's first weights, given to the optimiser in the order of their names.
Weights weights_to_train(const TrainingSetup& setup, Optimiser& optimiser) {
    Weights weights = setup.start.empty() ? starting_weights(setup.spec, setup.recipe)
                                          : fit_weights(setup.spec, setup.start, setup.recipe.seed).finish().weights;
    for (auto& [name, tensor] : weights) {
        auto own = std::make_shared<Tensor>(in_floats(tensor->view()));
        optimiser.add(own->values, !name.ends_with(".gain") && !name.ends_with(".bias"));
        tensor = std::move(own);
    }
    return weights;
}

}  // namespace

Weights starting_weights(const Spec& spec, const Recipe& recipe) {
    Weights weights;
    for (const WeightSlot& slot : weight_slots(spec)) {
        weights.emplace(slot.name, std::make_shared<Tensor>(starting_weight(slot, spec, recipe)));
    }
    return weights;
}

Trainer::Trainer(TrainingSetup setup)
    : setup_(checked_setup(std::move(setup))),
      builder_(setup_.spec, without_cache(setup_.plan)),
      optimiser_(setup_.recipe),
      live_(weights_to_train(setup_, optimiser_)),
      trace_(live_),
      random_(setup_.recipe.seed, "training examples") {
    builder_.add_call({0, setup_.task->tokens}, setup_.recipe.batch);
}

Steps<StepReport> Trainer::step() {
    std::vector<Example> examples;
    for (Index i = 0; i < setup_.recipe.batch; ++i) {
        examples.push_back(setup_.task->example(random_, steps_ * setup_.recipe.batch + i, Split::Training));
    }
    co_return co_await step(examples);
}

Steps<StepReport> Trainer::step(std::span<const Example> examples) {
    if (std::ssize(examples) != setup_.recipe.batch) throw std::logic_error("A step takes one whole batch.");
    const Graph& graph = builder_.graph();
    const CallRecord& call = graph.calls.front();
    const Batch batch(examples, setup_.task->tokens);
    Steps<> forward = steps_ == 0 ? trace_.run_next(graph, batch.ids) : trace_.run_again(graph, batch.ids);
    co_await forward;

    Score score;
    score.add(batch, trace_[call.logits].values(), setup_.task->scoring);

    loss_gradient(batch, trace_[call.probabilities].values(), d_logits_);
    Steps<> backward = gradients_.compute(graph, trace_, call.logits, d_logits_);
    co_await backward;
    std::vector<std::span<const float>> by_weight;
    for (const auto& weight : live_) {
        // A skipped layer's weights are not in the graph, and stay as they are.
        const auto node = graph.weights.find(weight.first);
        by_weight.push_back(node == graph.weights.end() ? std::span<const float>() : gradients_.of(node->second));
    }

    const StepReport report{++steps_, score.loss(), score.accuracy(), optimiser_.step(by_weight), score.skills};
    watch_for_divergence(report);
    co_return report;
}

void Trainer::watch_for_divergence(const StepReport& report) {
    // Norms and clipping keep most runaway runs finite, so a loss that stays far above its start counts too.
    constexpr double astray_factor = 3;
    constexpr Index patience = 25;
    if (report.step == 1) first_loss_ = report.loss;
    const double guessing = std::log(setup_.spec.vocabulary);
    steps_astray_ = report.loss > astray_factor * std::max(first_loss_, guessing) ? steps_astray_ + 1 : 0;

    std::string sign;
    if (!std::isfinite(report.loss) || !std::isfinite(report.gradient_length)) {
        sign = fmt::format("the {} is no longer a finite number", std::isfinite(report.loss) ? "gradient" : "loss");
    } else if (steps_astray_ >= patience) {
        sign = fmt::format("the loss has grown from {:.3g} to {:.3g}", first_loss_, report.loss);
    } else {
        return;
    }
    divergence_ = fmt::format("Training diverged at step {}: {}. Try a learning rate below {:g}.", grouped(report.step),
                              sign, setup_.recipe.peak_rate);
}

Weights Trainer::weights() const {
    Weights copy = live_;
    for (auto& [name, tensor] : copy) tensor = std::make_shared<Tensor>(*tensor);
    return copy;
}

Steps<Model> Trainer::model() const {
    const Task& task = *setup_.task;
    Steps<Evaluation> scoring = evaluate(task, setup_.spec, without_cache(setup_.plan), live_);
    const Evaluation result = co_await scoring;
    Model model{.spec = setup_.spec, .weights = weights(), .vocabulary = task.vocabulary};
    model.training = TrainingRecord{task.name, steps_, setup_.recipe.seed, result.accuracy, result.loss};
    co_return model;
}

Steps<Model> train(TrainingSetup setup, std::function<void(const StepReport&)> progress,
                   std::function<void(const Trainer&)> before_step) {
    Trainer trainer(std::move(setup));
    while (!trainer.finished()) {
        if (before_step) before_step(trainer);
        const StepReport report = co_await trainer.step();
        if (progress) progress(report);
    }
    if (const std::optional<std::string>& why = trainer.divergence()) throw Divergence(*why);
    co_return co_await trainer.model();
}

}  // namespace blockscope
