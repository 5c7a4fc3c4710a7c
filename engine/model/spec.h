#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/enum_names.h"
#include "engine/base/index.h"
#include "engine/model/layer_set.h"
#include "engine/model/rotary_scaling.h"

namespace blockscope {

enum class Block { Serial, Parallel, ParallelTwoNorms };
constexpr std::array<std::string_view, 3> names(Block /*tag*/) {
    return {"serial", "parallel", "parallel-two-norms"};
}

enum class NormKind { Layer, Rms };
constexpr std::array<std::string_view, 2> names(NormKind /*tag*/) {
    return {"layernorm", "rmsnorm"};
}

enum class Activation { Relu, ReluSquared, Gelu, GeluTanh, SwiGlu, GeGlu };
constexpr std::array<std::string_view, 6> names(Activation /*tag*/) {
    return {"relu", "relu2", "gelu", "gelu-tanh", "swiglu", "geglu"};
}

/// Rotary positions turn column i together with i + half (`RotaryHalves`, Llama) or with its neighbour (GPT-J).
enum class Positions { Learned, RotaryHalves, RotaryPairs };
constexpr std::array<std::string_view, 3> names(Positions /*tag*/) {
    return {"learned", "rotary-halves", "rotary-pairs"};
}

/// Norms on the queries and the keys, before any rotation: over each head with one gain for all heads (Qwen3), over
/// each head with a gain of its own (Command R+), or over all heads at once (OLMo 2).
enum class QueryKeyNorm { None, SharedGain, OwnGain, AllHeads };
constexpr std::array<std::string_view, 4> names(QueryKeyNorm /*tag*/) {
    return {"none", "each-head", "each-head-own-gain", "all-heads"};
}

/// Attention that caches one short vector for each token, the latent, from which every head's K and V follow.
struct Latent {
    /// The latent's columns; 0 for ordinary attention.
    Index rank = 0;
    /// Unless this is 0, the queries are made from a latent too.
    Index query_rank = 0;
    /// The columns of a query and a key that carry the position. All heads share the key's.
    Index rotary_width = 2;
    /// Their other columns; 0 for the spec's `head_width`, which is that of a head's value.
    Index key_width = 0;
    double norm_epsilon = 1e-6;

    Index cached_width() const { return checked_sum(rank, rotary_width); }
    bool operator==(const Latent&) const = default;
};

/// Several FFNs in place of one, of which a router picks a few for each token.
struct Experts {
    /// 0 for one ordinary FFN.
    Index count = 0;
    Index chosen = 2;
    /// Further experts, which every token uses.
    Index shared = 0;
    /// Of each one's hidden layer; 0 for the spec's `ffn_width`.
    Index width = 0;
    /// The router's scores are sigmoids and not a softmax, and a bias steers the choice but not the shares (DeepSeek).
    bool sigmoid_scores = false;
    /// The chosen experts' scores are divided by their sum, and then multiplied by `scale`.
    bool normalised = true;
    double scale = 1;
    /// The experts stand in equal groups, and a token chooses only within its best groups.
    Index groups = 1;
    Index chosen_groups = 1;

    bool operator==(const Experts&) const = default;
};

/// The rotary positions of the layers that see all earlier tokens, where those have their own.
struct FullRotary {
    double base = 10000;
    double fraction = 1;
    RotaryScaling scaling;

    bool operator==(const FullRotary&) const = default;
};

/// Layers that are wired otherwise than the model's `block` says, or than once each.
struct Rewiring {
    /// A serial layer that is made parallel keeps both of its norms.
    LayerSet parallel;
    LayerSet serial;
    LayerSet twice;
    LayerSet skipped;

    bool any() const { return *this != Rewiring{}; }
    bool operator==(const Rewiring&) const = default;
};

enum class Stage : std::uint8_t { Outside, Prelude, Loop, Coda };

struct Biases {
    bool qkv = false;
    bool attention_out = false;
    bool ffn = false;
    bool norm = false;
    bool head = false;
    /// On Q and K, even if V has none (Huginn).
    bool query_key = false;

    bool operator==(const Biases&) const = default;
};

/// What function a model computes. How the work is arranged is the `Plan`. It describes the usual layer, and
/// lists the layers that differ; layer_spec() gives the spec of any one.
struct Spec {
    Block block = Block::Serial;
    /// The looped stack: `layers` layers, run `loops` times.
    Index layers = 1;
    Index loops = 1;
    /// Layers that run once, before and after the looped stack.
    Index prelude_layers = 0;
    Index coda_layers = 0;
    /// The final norm also runs between passes and feeds the next one.
    bool norm_between_passes = false;
    /// Each branch's output is normalised before it is added to the stream.
    bool sandwich_norms = false;
    /// A width → 1 layer with a bias scores each pass. The last pass is always the one used.
    bool exit_gate = false;

    Index vocabulary = 32;
    Index width = 32;
    Index heads = 4;
    Index kv_heads = 4;
    Index head_width = 8;
    Index ffn_width = 128;

    NormKind norm = NormKind::Rms;
    double norm_epsilon = 1e-5;
    Activation activation = Activation::ReluSquared;
    Biases biases;
    bool tied_head = false;

    Positions positions = Positions::RotaryHalves;
    /// Rows of the position table; used with learned positions only.
    Index max_positions = 64;
    double rotary_base = 10000;
    double rotary_fraction = 1;
    /// A token sees this many tokens, itself included; 0 for all.
    Index window = 0;
    RotaryScaling rotary_scaling;

    /// Each branch reads the stream through a norm.
    bool pre_norms = true;
    QueryKeyNorm qk_norm = QueryKeyNorm::None;
    /// Multiplies the scores; 0 for 1/√(a query's width).
    double score_scale = 0;
    /// Soft caps, c · tanh(x / c); 0 for none.
    double score_cap = 0;
    double logit_cap = 0;
    double embedding_scale = 1;
    double logit_scale = 1;
    /// Each head has a learned score that takes a share of its attention and hands nothing on.
    bool attention_sinks = false;
    /// Every pass starts with a 2·width → width matrix, which joins the stream to the prelude's output.
    bool adapter = false;
    Latent latent;
    Experts experts;

    /// Layers with no window, and layers with one FFN in place of experts. Those past the last layer are ignored.
    LayerSet full_layers;
    LayerSet dense_layers;
    std::optional<FullRotary> full_rotary;
    Rewiring rewiring;

    Index query_width() const { return checked_product(heads, head_width); }
    Index kv_width() const { return checked_product(kv_heads, head_width); }
    /// Neighbouring heads that share one K and V.
    Index heads_per_kv() const { return has_latent() ? 1 : heads / kv_heads; }
    /// The columns of each head that are rotated: the fraction, rounded down to whole pairs.
    Index rotary_width() const;
    bool gated() const { return activation == Activation::SwiGlu || activation == Activation::GeGlu; }
    Index distinct_layers() const { return checked_sum(prelude_layers, layers, coda_layers); }
    /// A stage's layers, among the distinct ones.
    Range layers_of(Stage stage) const;
    /// How many blocks these layers make in one pass, and all the layers in all passes.
    Index runs_of(Range some_layers) const;
    Index executed_layers() const;
    bool has_latent() const { return latent.rank > 0; }
    bool has_experts() const { return experts.count > 0; }
    Index latent_key_width() const { return latent.key_width > 0 ? latent.key_width : head_width; }
    Index expert_width() const { return experts.width > 0 ? experts.width : ffn_width; }
    /// Whether the FFN reads the attention's norm, and has none of its own.
    bool shares_norm() const { return block == Block::Parallel; }

    bool operator==(const Spec&) const = default;
};

/// Throws an InputError that says why no model has this spec.
void validate(const Spec& spec);

/// The divisors of `total` just below and just above `near`.
std::vector<Index> nearest_divisors(Index total, Index near);

/// The stem of a layer's weight names: "layer2", "prelude.layer1".
std::string layer_name(Stage stage, Index layer);

}  // namespace blockscope
