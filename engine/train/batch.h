#pragma once

#include <span>
#include <vector>

#include "engine/train/task.h"

namespace blockscope {

/// Examples side by side, [examples, tokens]. Shorter ones are padded at the end, where no earlier token can look.
struct Batch {
    explicit Batch(std::span<const Example> from, Index length);

    Index examples = 0;
    Index tokens = 0;
    std::vector<Index> ids;
    std::vector<Index> targets;
    std::vector<Index> skills;
};

struct Tally {
    Index right = 0;
    Index scored = 0;

    void add(Tally more) { *this = {right + more.right, scored + more.scored}; }
    double share() const { return scored > 0 ? static_cast<double>(right) / static_cast<double>(scored) : 0; }
};

/// Sums that add up over batches.
struct Score {
    /// Cross-entropy in nats, over all targets.
    double loss_sum = 0;
    Index targets = 0;
    /// In the units of the task's Scoring.
    Tally answers;
    /// By skill, up to the last that was tested.
    std::vector<Tally> skills;

    double loss() const { return targets > 0 ? loss_sum / static_cast<double>(targets) : 0; }
    double accuracy() const { return answers.share(); }

    /// `logits` are [examples, tokens, vocabulary]. The model's answer is its most likely token.
    void add(const Batch& batch, std::span<const float> logits, Scoring scoring);
};

/// The gradient of the batch's mean loss for its logits, given their softmax.
void loss_gradient(const Batch& batch, std::span<const float> probabilities, std::vector<float>& d_logits);

}  // namespace blockscope
