#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/base/steps.h"
#include "engine/model/spec.h"
#include "engine/model/tensor.h"

namespace blockscope {

/// Tensors by name. Copies share the numbers, so a change of wiring costs nothing.
using Weights = std::map<std::string, std::shared_ptr<const Tensor>, std::less<>>;

enum class WeightKind { Embedding, Matrix, Gain, Bias };

struct WeightSlot {
    std::string name;
    WeightKind kind = WeightKind::Matrix;
    /// A matrix is [inputs, outputs], so a head owns columns; gains and biases are one row.
    Shape shape;
    /// False for numbers that no gradient reaches, which PyTorch keeps as a buffer and does not count.
    bool is_parameter = true;
};

/// Every weight that a model of this spec has, such as "embed.tokens", "layer1.attn.q.weight", "layer1.ffn.norm.gain"
/// and "layer1.ffn.expert3.up.bias". A parallel block with one norm has only the attention's.
std::vector<WeightSlot> weight_slots(const Spec& spec);

/// Exact for any size, without listing the layers.
Index count_parameters(const Spec& spec);

/// Untrained numbers that depend only on the seed, the slot's name and its number of inputs.
Steps<Tensor> seeded_weight(const WeightSlot& slot, std::uint64_t seed);

struct FittedWeights {
    Weights weights;
    /// Slots that `stored` could not fill whole, and that hold seeded numbers or were cut.
    std::vector<std::string> altered;
};

/// Weights for `spec` that keep all they can of `stored`. A tensor of another size keeps the part that overlaps, a
/// missing FFN norm copies the attention's, a missing head copies the embedding, and all else is seeded.
Steps<FittedWeights> fit_weights(const Spec& spec, const Weights& stored, std::uint64_t seed);

}  // namespace blockscope
