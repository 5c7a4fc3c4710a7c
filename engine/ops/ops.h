#pragma once

#include <vector>

#include "engine/model/descent.h"
#include "engine/model/rotary_scaling.h"
#include "engine/model/spec.h"
#include "engine/ops/op.h"

/// Each op, with its inputs in order. T is tokens, S the tokens looked at, H heads and w a head's width.
namespace blockscope::ops {

/// (): numbers that the trace supplies, such as a weight or token ids. They are 0 where it supplies none.
OpPtr given(const Shape& shape);

/// (ids [T, 1], table): the row for each token's id or, `by_position`, for its position.
OpPtr lookup(bool by_position);

/// (x, weight, optional bias): x · weight + bias. A `transposed` weight is stored [outputs, inputs].
OpPtr matmul(bool transposed = false);

/// (a, b, …): their sum. An input of one row is added to every row.
OpPtr add();
/// (partial sums, one per device): their sum, which every device then holds.
OpPtr all_reduce();
/// (a, b, …): their mean.
OpPtr mean();

/// (a, b): cell by cell.
OpPtr multiply();

/// (x, gain, optional bias). The gain has one row, or one for each plane.
OpPtr norm(NormKind kind, double epsilon);

/// (x): in a gated FFN, x is the gate.
OpPtr activate(Activation activation);
OpPtr sigmoid();

/// (x): a range of columns, which are then numbered from `first`.
OpPtr slice_columns(Range columns, Index first);
OpPtr slice_rows(Range rows);
/// (a, b, …): side by side, with columns numbered from `first`.
OpPtr concatenate(Index first = 0);

/// ([T, H·w]) → [H, T, w], and back.
OpPtr split_heads(Index head_width);
OpPtr merge_heads();
/// ([T, H·w]) → [T, w]: the sum or the mean over heads.
OpPtr pool_heads(Index head_width, bool mean);

/// ([H, T, w]): turns pairs among each head's first `width` columns by an angle that grows with the position.
OpPtr rotary(Positions pairing, Index width, double base, const RotaryScaling& scaling = {});

/// (older, …, newest): their rows in turn; only the last `keep` unless that is 0.
OpPtr cache_append(Index keep);

/// What a known mistake changes in scores().
struct ScoreMistake {
    bool unmasked = false;
    /// What its `scale` is, to end a sentence; empty if that is the model's own.
    std::string_view scaling;
};
/// (queries [H, T, w], keys [KV, S, w]) → [H, T, S], scaled by 1/√w. Later tokens, and those past `window`, are −∞.
/// A `scale` other than 0 takes the place of 1/√w, and a `cap` other than 0 is a soft cap.
OpPtr scores(Index window, double scale = 0, double cap = 0, ScoreMistake mistake = {});
/// (x): along each row.
OpPtr softmax();
/// (pattern [H, T, S], values [KV, S, w]) → [H, T, w]
OpPtr mix();

/// (scores [H, T, S], sinks [1, H]): softmax with one more score for each head, whose share is left out.
OpPtr sink_softmax();
/// (x [H, T, a], weight [rank, H·w]): each head times its own w columns of the weight, or their transpose.
OpPtr head_matmul(bool transposed);
/// (x): factor · x, and then a soft cap unless `cap` is 0.
OpPtr scale(double factor, double cap = 0);
/// (upper, lower): two weights, one under the other.
OpPtr stack_rows();

/// (scores [T, experts], optional bias) → [T, chosen]: the best experts' numbers, from 1.
OpPtr choose_experts(const Experts& experts);
/// The expert, from 0, that a cell of that result stands for, even if it was edited by hand.
Index expert_in(float cell, Index experts);
/// (scores, choices) → [T, chosen]: what each chosen expert's output is multiplied by.
OpPtr expert_shares(const Experts& experts);
/// (x, choices, each expert's weight [a, b], optionally each one's bias) → [T, chosen·b]. x is [T, a] if a token's
/// experts all read the same, and otherwise [T, chosen·a].
OpPtr expert_matmul(Index experts);
/// (outputs [T, chosen·width], shares, optional [T, width] to add) → [T, width]
OpPtr combine_experts();

/// (x): zeros in these slices, unchanged elsewhere.
OpPtr mute(std::vector<Slice> slices);

/// (probabilities, ids) → [T − 1, 1]: the probability of the token that comes next.
OpPtr next_chance();
/// (those chances, probabilities, logits, ids) → [T − 1, 1]: −ln of each.
OpPtr token_loss();
/// (those losses) → [1, 1]
OpPtr mean_loss();
/// (probabilities, ids): that mean's gradient for the logits.
OpPtr logit_gradient();
/// (the inputs of `through`, its result, that result's gradient): what it hands back to one input.
OpPtr gradient(OpPtr through, Index input);
/// (weight, its gradient): the weight after one step.
OpPtr update(const Descent& descent, bool decays);

}  // namespace blockscope::ops
