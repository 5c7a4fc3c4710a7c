#include "engine/train/optimiser.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace blockscope {
namespace {

/// One cycle: a straight rise to the peak, then half a cosine down towards 0. `step` counts from 0.
double learning_rate(const Recipe& recipe, Index step) {
    const double rising = std::floor(recipe.warm_up * static_cast<double>(recipe.steps));
    const auto now = static_cast<double>(step);
    if (now < rising) return recipe.peak_rate * (now + 1) / rising;
    const double fallen = (now - rising) / std::max(1.0, static_cast<double>(recipe.steps) - rising);
    return recipe.peak_rate * (1 + std::cos(std::numbers::pi * fallen)) / 2;
}

}  // namespace

void validate(const Recipe& recipe) {
    const auto within = [](std::string_view what, auto value, decltype(value) min, decltype(value) max) {
        if (value >= min && value <= max) return;
        throw InputError(fmt::format("{} is {}, but must be from {} to {}.", what, value, min, max));
    };
    within("The number of steps", recipe.steps, 1, 10'000'000);
    within("The batch size", recipe.batch, 1, 4096);
    within("The peak learning rate", recipe.peak_rate, 0, 1e12);
    within("The warm-up's share", recipe.warm_up, 0, 1);
    within("beta1", recipe.beta1, 0, 0.99999);
    within("beta2", recipe.beta2, 0, 0.99999);
    within("The weight decay", recipe.weight_decay, 0, 100);
    within("The clipping length", recipe.clip, 1e-6, 1e12);
    within("The starting scale of attention", recipe.attention_start, 0, 100);
    within("The starting scale of the embeddings", recipe.embedding_start, 0, 100);
}

void Optimiser::add(std::span<float> weight, bool decays) {
    moments_.push_back({weight, decays, std::vector<float>(weight.size()), std::vector<float>(weight.size())});
}

double Optimiser::step(std::span<const std::span<const float>> gradients) {
    double squares = 0;
    for (const std::span<const float> gradient : gradients) {
        for (const double value : gradient) squares += value * value;
    }
    const double length = std::sqrt(squares);
    if (!std::isfinite(length)) return length;

    const double rate = learning_rate(recipe_, steps_++);
    const auto clipped = static_cast<float>(std::min(1.0, recipe_.clip / (length + 1e-6)));
    // The moments start at 0; dividing by 1 − βᵗ takes that bias out.
    const auto stride = static_cast<float>(rate / (1 - std::pow(recipe_.beta1, steps_)));
    const auto unbias = static_cast<float>(1 / (1 - std::pow(recipe_.beta2, steps_)));
    const auto fresh1 = static_cast<float>(1 - recipe_.beta1);
    const auto fresh2 = static_cast<float>(1 - recipe_.beta2);
    constexpr float epsilon = 1e-8F;
    for (std::size_t slot = 0; slot < moments_.size(); ++slot) {
        auto& [weight, decays, mean, mean_square] = moments_[slot];
        const auto kept = static_cast<float>(decays ? 1 - rate * recipe_.weight_decay : 1);
        for (std::size_t i = 0; i < gradients[slot].size(); ++i) {
            const float gradient = gradients[slot][i] * clipped;
            mean[i] += fresh1 * (gradient - mean[i]);
            mean_square[i] += fresh2 * (gradient * gradient - mean_square[i]);
            weight[i] = weight[i] * kept - stride * mean[i] / (std::sqrt(mean_square[i] * unbias) + epsilon);
        }
    }
    return length;
}

}  // namespace blockscope
