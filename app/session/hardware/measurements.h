#pragma once

#include <optional>
#include <string>

#include "app/session/runs/focus.h"
#include "engine/cost/fusion_timing.h"

// What the hardware figures find out by running a model again.
namespace blockscope {

template <class Value>
std::string why_unmeasured(const Finding<Value>& found) {
    return found.waiting() ? "measuring…" : found.problem;
}

/// Why the run's model cannot be split over this many devices; empty if it can.
std::string why_no_split(const Run& run, Index devices);

/// The largest difference, over every logit of every call, from the same tokens on one device.
Finding<double> gap_from_one_device(const View& view);

/// The run's model with its fused matrix read in both orders, whichever the run itself uses.
struct PortScores {
    /// Accuracies from 0 to 1, on `examples` test examples. With none, the model has no task that it can be scored on.
    double correct = 0;
    double misread = 0;
    Index examples = 0;
    /// Without examples: the largest difference between the two orders' logits, on the run's tokens.
    double logit_gap = 0;
};
Finding<PortScores> score_ports(const View& view);

/// What "Measure on this computer" times: the matrices that fuse with Q, at the size that the scene asks for.
FusionTrial fusion_trial(const Run& run, const Scene& scene);

}  // namespace blockscope
