#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "engine/formats/json_value.h"
#include "engine/model/spec.h"

namespace blockscope {

// The parts of a transformers config.json that families have in common. What would change the maths and is not
// implemented is refused by its key.

/// A family's defaults. With an `ffn_width` of 0 the FFN is four times the width.
struct DefaultSizes {
    Index vocabulary = 0;
    Index width = 0;
    Index layers = 0;
    Index heads = 0;
    Index ffn_width = 0;
    Index max_positions = 0;
};

/// The first of `keys` that is set, which must be at least 1.
Index config_size(const JsonValue& config, std::initializer_list<std::string_view> keys, Index fallback);

/// The keys that give a family's sizes. Transformers takes those of another family for notes.
enum class SizeKeys {
    /// `hidden_size`, `num_hidden_layers` and so on.
    Usual,
    /// Also `head_dim`.
    WithHeadDim,
    /// Also `n_embd`, `n_layer`, `n_head` and `n_positions`, where the usual keys are absent.
    Gpt2,
    /// Also `n_embed`, which overrides `hidden_size`.
    Falcon
};

/// A spec with the config's sizes and as many KV heads as heads.
Spec config_sizes(const JsonValue& config, const DefaultSizes& defaults, std::string_view ffn_key, SizeKeys keys);

/// `fallback` stands in for an absent key. A null one is false, as in Python.
bool config_flag(const JsonValue& config, std::string_view key, bool fallback);

/// The activation of an FFN without a gate.
Activation config_activation(const JsonValue& config, std::string_view key, Activation fallback);

struct RotaryKeys {
    std::string_view base = "rope_theta";
    std::string_view fraction = "partial_rotary_factor";
    /// 1 for a family that always rotates the whole head.
    double default_fraction = 1;
};

/// Rotary positions in halves, from `rope_scaling`, `rope_parameters` and the top-level keys.
void config_rotary(const JsonValue& config, const RotaryKeys& keys, Spec& spec);

/// For a scaled rotary, which changes no cost: a sentence that names the key and says that the model cannot be run.
/// Otherwise empty.
std::string rotary_scaling_notice(const JsonValue& config);

/// Refuses the keys by which transformers makes the layers or the cache of any family differ from `spec`.
void refuse_layer_overrides(const JsonValue& config, const Spec& spec, bool family_has_window);

/// Refuses a flag that is set to other than `implemented`.
void require_flag(const JsonValue& config, std::string_view key, bool implemented, std::string_view feature);

[[noreturn]] void refuse_feature(const JsonValue& setting, std::string_view feature);

}  // namespace blockscope
