#include "engine/formats/families/rotary_config.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/base/text.h"
#include "engine/formats/families/family_config.h"

namespace blockscope {
namespace {

JsonValue object_or_empty(const JsonValue& parent, std::string_view key) {
    return parent.has(key) ? parent.at(key) : JsonValue::parse("{}", parent.file());
}

/// A `rope_scaling` that is not empty takes the place of all of `rope_parameters`.
JsonValue rope_settings(const JsonValue& config) {
    const JsonValue scaling = object_or_empty(config, "rope_scaling");
    return scaling.keys().empty() ? object_or_empty(config, "rope_parameters") : scaling;
}

double yarn_amplitude(double factor, double weight) {
    return factor <= 1 ? 1 : 1 + 0.1 * weight * std::log(factor);
}

void read_yarn(const JsonValue& rope, RotaryScaling& scaling) {
    const auto unless_zero = [&](std::string_view key, double usual) {
        return rope.real(key, 0) != 0 ? rope.real(key, 0) : usual;
    };
    scaling.fast_turns = unless_zero("beta_fast", 32);
    scaling.slow_turns = unless_zero("beta_slow", 1);
    scaling.whole_pairs = config_flag(rope, "truncate", true);
    const double rotated = rope.real("mscale", 0);
    const double whole = rope.real("mscale_all_dim", 0);
    scaling.amplitude = rope.real("attention_factor",
                                  rotated != 0 && whole != 0
                                      ? yarn_amplitude(scaling.factor, rotated) / yarn_amplitude(scaling.factor, whole)
                                      : yarn_amplitude(scaling.factor, 1));
}

/// Throws an InputError if one of its numbers is missing or impossible.
RotaryScaling read_scaling(RotaryScaling::Kind kind, const JsonValue& config, const JsonValue& rope,
                           Index max_positions) {
    RotaryScaling scaling{kind};
    if (kind != RotaryScaling::Kind::Linear) {
        constexpr std::string_view key = "original_max_position_embeddings";
        scaling.original_positions = config_size(config, {key}, config_size(rope, {key}, max_positions));
    }
    const bool by_lengths = kind == RotaryScaling::Kind::Yarn && !rope.has("factor");
    scaling.factor = by_lengths ? static_cast<double>(max_positions) / static_cast<double>(scaling.original_positions)
                                : rope.at("factor").real();
    if (kind == RotaryScaling::Kind::Yarn) read_yarn(rope, scaling);
    if (kind == RotaryScaling::Kind::Llama3) {
        scaling.slow_turns = rope.at("low_freq_factor").real();
        scaling.fast_turns = rope.at("high_freq_factor").real();
    }
    return scaling;
}

/// No scaling changes a count, so none stops the model from being costed.
RotaryScaling scaling_of(const JsonValue& config, const JsonValue& rope, double base, bool scalable,
                         FamilyMapping& mapping) {
    const std::string_view key = rope.has("rope_type") ? "rope_type" : "type";
    const std::string word = rope.word(key, "default");
    if (word == "default") return {};
    const auto kind = from_name<RotaryScaling::Kind>(word).value_or(RotaryScaling::Kind::None);
    if (kind == RotaryScaling::Kind::None || !scalable) {
        cost_only(rope.at(key), "that kind of rotary scaling", mapping);
        return {};
    }
    try {
        const RotaryScaling scaling = read_scaling(kind, config, rope, mapping.spec.max_positions);
        validate(scaling, base);
        return scaling;
    } catch (const InputError& error) {
        mapping.why_cost_only =
            fmt::format("{} Without its rotary scaling this model opens for costing only.", error.what());
        return {};
    }
}

}  // namespace

void config_rotary_rates(const JsonValue& config, const RotaryKeys& keys, FamilyMapping& mapping) {
    const JsonValue rope = rope_settings(config);
    for (const std::string_view kind : {"full_attention", "sliding_attention"}) {
        if (rope.has(kind)) cost_only(rope, "rotary settings for each kind of layer in this family", mapping);
    }
    Spec& spec = mapping.spec;
    spec.rotary_base = rope.real("rope_theta", config.real(keys.base, keys.default_base));
    spec.rotary_scaling = scaling_of(config, rope, spec.rotary_base, keys.scalable, mapping);
}

void config_rotary(const JsonValue& config, const RotaryKeys& keys, FamilyMapping& mapping) {
    config_rotary_rates(config, keys, mapping);
    Spec& spec = mapping.spec;
    spec.positions = Positions::RotaryHalves;
    spec.rotary_fraction =
        rope_settings(config).real("partial_rotary_factor", config.real(keys.fraction, keys.default_fraction));
    if (!keys.partial && spec.rotary_fraction != 1) {
        throw InputError(fmt::format("{}: partial_rotary_factor is {}, but this family always rotates the whole head.",
                                     config.file(), spec.rotary_fraction));
    }
    // GPT-NeoX takes the fraction of `head_dim`, though that key does not set the width of its heads.
    const Index basis = config_size(config, {"head_dim"}, spec.head_width);
    const double columns = std::floor(static_cast<double>(basis) * spec.rotary_fraction);
    if (basis != spec.head_width) {
        if (!keys.partial || columns > static_cast<double>(spec.head_width)) {
            config.at("head_dim")
                .refuse(fmt::format("this model's heads have {}.", counted(spec.head_width, "column")));
        }
        spec.rotary_fraction = columns / static_cast<double>(spec.head_width);
    }
    if (columns >= 0 && columns < 0x1p53 && static_cast<Index>(columns) != spec.rotary_width()) {
        throw InputError(fmt::format("{}: rotary positions turn pairs of columns, but would cover {} of a head's {}.",
                                     config.file(), static_cast<Index>(columns), spec.head_width));
    }
}

void config_rotary_by_kind(const JsonValue& config, FamilyMapping& mapping) {
    const JsonValue kinds = object_or_empty(config, "rope_parameters");
    const JsonValue sliding = object_or_empty(kinds, "sliding_attention");
    const JsonValue full = object_or_empty(kinds, "full_attention");
    const JsonValue scaling = object_or_empty(config, "rope_scaling");
    Spec& spec = mapping.spec;
    spec.rotary_base = sliding.real("rope_theta", config.real("rope_local_base_freq", 10000));
    spec.rotary_scaling = scaling_of(kinds, sliding, spec.rotary_base, true, mapping);
    const double base = scaling.real("rope_theta", full.real("rope_theta", config.real("rope_theta", 1e6)));
    // Transformers lays `rope_scaling` over settings that have a `rope_type`, so its older key `type` has no effect.
    spec.full_rotary = {.base = base,
                        .scaling = scaling_of(kinds, scaling.has("rope_type") ? scaling : full, base, true, mapping)};
}

double whole_head_boost(const JsonValue& config, const RotaryScaling& scaling) {
    return yarn_amplitude(scaling.factor, rope_settings(config).real("mscale_all_dim", 0));
}

}  // namespace blockscope
