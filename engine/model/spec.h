#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/enum_names.h"
#include "engine/base/index.h"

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

struct Biases {
    bool qkv = false;
    bool attention_out = false;
    bool ffn = false;
    bool norm = false;
    bool head = false;

    bool operator==(const Biases&) const = default;
};

/// What function a model computes. How the work is arranged is the `Plan`.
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

    Index query_width() const { return checked_product(heads, head_width); }
    Index kv_width() const { return checked_product(kv_heads, head_width); }
    /// Neighbouring heads that share one K and V.
    Index heads_per_kv() const { return heads / kv_heads; }
    /// The columns of each head that are rotated: the fraction, rounded down to whole pairs.
    Index rotary_width() const;
    bool gated() const { return activation == Activation::SwiGlu || activation == Activation::GeGlu; }
    Index distinct_layers() const { return checked_sum(prelude_layers, layers, coda_layers); }
    Index executed_layers() const { return checked_sum(prelude_layers, checked_product(layers, loops), coda_layers); }

    bool operator==(const Spec&) const = default;
};

/// Throws an InputError that says why no model has this spec.
void validate(const Spec& spec);

/// The divisors of `total` just below and just above `near`.
std::vector<Index> nearest_divisors(Index total, Index near);

enum class Stage : std::uint8_t { Outside, Prelude, Loop, Coda };

/// The stem of a layer's weight names: "layer2", "prelude.layer1".
std::string layer_name(Stage stage, Index layer);

}  // namespace blockscope
