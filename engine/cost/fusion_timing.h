#pragma once

#include <vector>

#include "engine/base/steps.h"
#include "engine/cost/fusion.h"

namespace blockscope {

struct FusionTrial {
    FusedMatrix matrix;
    Index tokens = 1;
    Index rounds = 21;
};

/// Half of the rounds lie between `low` and `high`.
struct Quartiles {
    double low = 0;
    double median = 0;
    double high = 0;
};
Quartiles quartiles(std::vector<double> samples);

struct FusionTiming {
    /// For one product of the tokens with all the pieces.
    Quartiles separate_seconds;
    Quartiles fused_seconds;
    /// Separate ÷ fused, round by round; above 1, fused is faster.
    Quartiles ratio;
    /// The same either way.
    Index flops = 0;
    /// Between the two ways' results.
    double largest_difference = 0;

    /// Whether the middle half of the ratios lies on one side of 1.
    bool clear() const { return ratio.low > 1 || ratio.high < 1; }
};

/// Throws an InputError if the trial needs too much memory, or if one product would be too long to wait for.
void validate(const FusionTrial& trial);

/// Times the kernel that the model runs, on one thread. It pauses between timings.
Steps<FusionTiming> time_fusion(FusionTrial trial);

}  // namespace blockscope
