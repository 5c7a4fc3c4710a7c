#pragma once

#include <span>
#include <vector>

#include "engine/graph/inference.h"

namespace blockscope {

/// What one writer has put into one token's stream.
struct Contribution {
    enum class Writer { Token, Position, Head, Ffn, Biases, Edits };

    Writer writer = Writer::Token;
    /// The block and, for a head, its number.
    Place place;
    /// The node that the writer's numbers come from; no_node for biases and edits.
    NodeId source = no_node;
    /// The step that adds them to the stream.
    NodeId added_at = no_node;
    std::vector<float> vector;
};

/// Splits one row of `stream` (any node on the stream, or the final norm) into parts that sum to it, in the order of
/// writing, with biases and edits last. A norm on the way divides every part by the same number, which is taken from
/// the run.
Steps<std::vector<Contribution>> decompose(const Inference& run, NodeId stream, Index row);

/// What a logit is measured from. Softmax ignores a shift common to all logits, so only a distance from their mean says
/// what a writer did to the prediction.
enum class LogitZero { Absolute, Mean };

/// The same split of one logit: the parts of the final norm's row, and each one's push. The pushes sum to the logit,
/// less the mean of its row's logits if it is measured from that.
struct LogitSplit {
    std::vector<Contribution> parts;
    std::vector<double> pushes;
};
Steps<LogitSplit> split_logit(const Inference& run, Index call, Index row, Index token, LogitZero zero);

/// What LogitZero::Mean measures from.
double mean_logit(const Inference& run, Index call, Index row);

/// The Euclidean length of a row of the stream, or of a share of one.
double vector_length(std::span<const float> vector);

}  // namespace blockscope
