#pragma once

#include <string_view>

#include "engine/formats/families.h"

namespace blockscope {

struct RotaryKeys {
    std::string_view base = "rope_theta";
    std::string_view fraction = "partial_rotary_factor";
    double default_base = 10000;
    /// Whether the family can rotate less than the whole head.
    bool partial = false;
    double default_fraction = 1;
    /// Whether its names for rotary scaling mean what they do elsewhere.
    bool scalable = true;
};

/// The base and the scaling, from `rope_scaling`, `rope_parameters` and the top-level keys.
void config_rotary_rates(const JsonValue& config, const RotaryKeys& keys, FamilyMapping& mapping);

/// Also the share of each head that is rotated, in halves.
void config_rotary(const JsonValue& config, const RotaryKeys& keys, FamilyMapping& mapping);

/// Gemma 3's: one base and scaling for the layers with a window, and one for the rest.
void config_rotary_by_kind(const JsonValue& config, FamilyMapping& mapping);

/// What DeepSeek's scaling multiplies all of a query and a key by, rotated or not.
double whole_head_boost(const JsonValue& config, const RotaryScaling& scaling);

}  // namespace blockscope
