#pragma once

#include <span>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

struct Sampling {
    /// 0 always takes the most likely token, whatever top_k and top_p are.
    double temperature = 0;
    Index seed = 0;
    /// Keeps this many of the likeliest tokens, and any that tie with the last of them; 0 keeps all.
    Index top_k = 0;
    /// Then keeps the fewest of the likeliest whose probabilities add up to this much, and at least one.
    double top_p = 1;

    bool greedy() const { return temperature <= 0; }
    bool operator==(const Sampling&) const = default;
};

/// The distribution that a token is drawn from: the softmax after temperature, top-k and top-p, in that order. Greedy
/// decoding draws nothing, and gets the plain softmax.
std::vector<float> sampling_chances(std::span<const float> logits, const Sampling& sampling);

/// The first `count` ids by chance, then by logit, then by id. There must be that many.
std::vector<Index> likeliest_ids(std::span<const float> logits, std::span<const float> chances, Index count);

/// The draw depends only on the seed and the position, so replaying a run gives the same tokens.
Index choose_token(std::span<const float> logits, const Sampling& sampling, Index position);

}  // namespace blockscope
