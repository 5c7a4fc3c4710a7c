#pragma once

#include <span>
#include <vector>

#include "engine/train/recipe.h"

namespace blockscope {

/// Throws an InputError that names a setting which makes no sense.
void validate(const Recipe& recipe);

/// AdamW, with the whole gradient clipped to the recipe's length first.
class Optimiser {
public:
    explicit Optimiser(const Recipe& recipe) : recipe_(recipe) {}

    /// The numbers are changed in place, and must outlive the optimiser.
    void add(std::span<float> weight, bool decays);

    /// Takes a gradient for each weight in the order added, an empty one to leave it alone, and returns their length
    /// before clipping. If that is not finite, nothing changes.
    double step(std::span<const std::span<const float>> gradients);

private:
    struct Moments {
        std::span<float> weight;
        bool decays = false;
        std::vector<float> mean;
        std::vector<float> mean_square;
    };

    Recipe recipe_;
    std::vector<Moments> moments_;
    Index steps_ = 0;
};

}  // namespace blockscope
