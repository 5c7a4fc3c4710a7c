#pragma once

#include <optional>

#include "engine/base/index.h"

namespace blockscope {

/// Attention that caches one short vector per token and layer, from which every head's K and V follow (DeepSeek).
struct LatentAttention {
    Index query_rank = 0;
    Index kv_rank = 0;
    /// Query and key columns that carry the position, beside the spec's `head_width`. All heads share the key's.
    Index rotary_width = 0;

    Index cached_values() const { return checked_sum(kv_rank, rotary_width); }
    bool operator==(const LatentAttention&) const = default;
};

/// After the first `dense_layers`, the FFN is many small gated ones, of which a router picks a few for each token.
struct Experts {
    Index dense_layers = 0;
    Index routed = 0;
    Index chosen = 0;
    /// Experts that every token uses.
    Index shared = 0;
    Index ffn_width = 0;

    bool operator==(const Experts&) const = default;
};

/// Parts of real models that a Spec cannot describe. They can be costed, but no graph holds them.
struct Extras {
    /// A 2·width → width matrix joins the prelude's output to the stream at the start of every pass (Huginn).
    bool adapter = false;
    /// Q and K have a bias and V has none (Huginn).
    bool query_key_bias = false;
    std::optional<LatentAttention> latent;
    std::optional<Experts> experts;

    bool any() const { return *this != Extras{}; }
    bool operator==(const Extras&) const = default;
};

}  // namespace blockscope
