#pragma once

#include <initializer_list>
#include <string_view>

#include "engine/formats/families.h"

namespace blockscope {

// The parts of a transformers config.json that families have in common. What is not implemented is named by
// its key: the model is refused if that would change a count, and otherwise opens for costing only.

/// A family's defaults. With an `ffn_width` of 0 the FFN is four times the width, and with a `head_width`
/// of 0 the heads share the width.
struct DefaultSizes {
    Index vocabulary = 0;
    Index width = 0;
    Index layers = 0;
    Index heads = 0;
    Index ffn_width = 0;
    Index max_positions = 0;
    Index head_width = 0;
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

/// The width over the heads, which must divide it.
Index even_head_width(const JsonValue& config, const Spec& spec);

void use_layer_norm(const JsonValue& config, std::string_view epsilon_key, Spec& spec);

/// The FFN has a gate if `fallback` has.
void config_activation(const JsonValue& config, std::string_view key, Activation fallback, FamilyMapping& mapping);

/// Notes why the model cannot be run, unless there is a reason already.
void cost_only(const JsonValue& setting, std::string_view feature, FamilyMapping& mapping);
/// The same if this flag is set, which it returns.
bool cost_only_if_flag(const JsonValue& config, std::string_view key, std::string_view feature, FamilyMapping& mapping);

/// Refuses a flag that is set to other than `implemented`.
void require_flag(const JsonValue& config, std::string_view key, bool implemented, std::string_view feature);

[[noreturn]] void refuse_feature(const JsonValue& setting, std::string_view feature);

}  // namespace blockscope
