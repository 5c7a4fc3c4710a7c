#include "engine/formats/family_config.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "engine/base/text.h"

namespace blockscope {
namespace {

/// A `rope_scaling` that is not empty takes the place of all of `rope_parameters`.
JsonValue rope_settings(const JsonValue& config) {
    for (const std::string_view key : {"rope_scaling", "rope_parameters"}) {
        if (config.has(key) && !config.at(key).keys().empty()) return config.at(key);
    }
    return JsonValue::parse("{}", config.file());
}

/// The setting that names a kind of rotary other than the default.
std::optional<JsonValue> rope_scaling_type(const JsonValue& config) {
    const JsonValue rope = rope_settings(config);
    const std::string_view key = rope.has("rope_type") ? "rope_type" : "type";
    if (rope.word(key, "default") == "default") return std::nullopt;
    return rope.at(key);
}

}  // namespace

Index config_size(const JsonValue& config, std::initializer_list<std::string_view> keys, Index fallback) {
    for (const std::string_view key : keys) {
        if (!config.has(key)) continue;
        const JsonValue size = config.at(key);
        if (size.integer() < 1) size.refuse("must be at least 1.");
        return size.integer();
    }
    return fallback;
}

Spec config_sizes(const JsonValue& config, const DefaultSizes& defaults, std::string_view ffn_key, SizeKeys keys) {
    const auto size = [&](std::string_view usual, std::string_view gpt2, Index fallback) {
        return config_size(config, {usual, keys == SizeKeys::Gpt2 ? gpt2 : usual}, fallback);
    };
    Spec spec;
    spec.vocabulary = config_size(config, {"vocab_size"}, defaults.vocabulary);
    spec.width = size("hidden_size", "n_embd", defaults.width);
    if (keys == SizeKeys::Falcon) spec.width = config_size(config, {"n_embed"}, spec.width);
    spec.layers = size("num_hidden_layers", "n_layer", defaults.layers);
    spec.heads = size("num_attention_heads", "n_head", defaults.heads);
    spec.kv_heads = spec.heads;
    spec.max_positions = size("max_position_embeddings", "n_positions", defaults.max_positions);
    spec.ffn_width =
        config_size(config, {ffn_key}, defaults.ffn_width > 0 ? defaults.ffn_width : checked_product(4, spec.width));
    if (keys == SizeKeys::WithHeadDim && config.has("head_dim")) {
        spec.head_width = config_size(config, {"head_dim"}, 0);
    } else if (spec.width % spec.heads == 0) {
        spec.head_width = spec.width / spec.heads;
    } else {
        throw InputError(fmt::format("{}: a width of {} cannot be split evenly between {}.", config.file(), spec.width,
                                     counted(spec.heads, "head")));
    }
    return spec;
}

bool config_flag(const JsonValue& config, std::string_view key, bool fallback) {
    return config.flag(key, fallback && !config.mentions(key));
}

Activation config_activation(const JsonValue& config, std::string_view key, Activation fallback) {
    using enum Activation;
    const std::map<std::string, Activation> known{{"relu", Relu},
                                                  {"relu2", ReluSquared},
                                                  {"gelu", Gelu},
                                                  {"gelu_python", Gelu},
                                                  {"gelu_new", GeluTanh},
                                                  {"gelu_fast", GeluTanh},
                                                  {"gelu_accurate", GeluTanh},
                                                  {"gelu_pytorch_tanh", GeluTanh},
                                                  {"gelu_python_tanh", GeluTanh}};
    if (!config.has(key)) return fallback;
    const auto found = known.find(config.at(key).word());
    if (found == known.end()) refuse_feature(config.at(key), "that activation in an FFN without a gate");
    return found->second;
}

void config_rotary(const JsonValue& config, const RotaryKeys& keys, Spec& spec) {
    spec.positions = Positions::RotaryHalves;
    const JsonValue rope = rope_settings(config);
    for (const std::string_view kind : {"full_attention", "sliding_attention"}) {
        if (rope.has(kind)) refuse_feature(rope, "rotary settings for each kind of layer");
    }
    spec.rotary_base = rope.real("rope_theta", config.real(keys.base, 10000));
    spec.rotary_fraction = rope.real("partial_rotary_factor", config.real(keys.fraction, keys.default_fraction));
    if (keys.default_fraction == 1 && spec.rotary_fraction != 1) {
        throw InputError(fmt::format("{}: partial_rotary_factor is {}, but this family always rotates the whole head.",
                                     config.file(), spec.rotary_fraction));
    }
    // GPT-NeoX takes the fraction of `head_dim`, though that key does not set the width of its heads.
    const Index basis = config_size(config, {"head_dim"}, spec.head_width);
    const double columns = std::floor(static_cast<double>(basis) * spec.rotary_fraction);
    if (basis != spec.head_width) {
        if (keys.default_fraction == 1 || columns > static_cast<double>(spec.head_width)) {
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

std::string rotary_scaling_notice(const JsonValue& config) {
    const std::optional<JsonValue> type = rope_scaling_type(config);
    if (!type) return "";
    const std::set<std::string> scalings{"dynamic", "linear", "llama3", "longrope", "proportional", "yarn"};
    if (!scalings.contains(type->word())) refuse_feature(*type, "that kind of rotary positions");
    return fmt::format(
        "{} is \"{}\", but Blockscope does not implement rotary scaling, so this model opens for "
        "costing only.",
        type->key(), type->word());
}

void refuse_layer_overrides(const JsonValue& config, const Spec& spec, bool family_has_window) {
    if (config.has("per_layer_config") && !config.at("per_layer_config").keys().empty()) {
        refuse_feature(config.at("per_layer_config"), "layers that differ");
    }
    if (config.has("kv_sharing_modes")) refuse_feature(config.at("kv_sharing_modes"), "layers that share a cache");
    if (config.has("layer_types")) {
        const std::vector<JsonValue> types = config.at("layer_types").items();
        if (std::ssize(types) != spec.layers) {
            config.at("layer_types").refuse(fmt::format("the model has {}.", counted(spec.layers, "layer")));
        }
        for (const JsonValue& type : types) {
            if (type.word() == "full_attention" || (type.word() == "sliding_attention" && spec.window > 0)) continue;
            refuse_feature(type, "that kind of layer in this model");
        }
        return;
    }
    // Transformers shortens its cache by these keys even where the family's attention has no window.
    for (const std::string_view key : {"sliding_window", "attention_chunk_size"}) {
        if (family_has_window && key == "sliding_window") continue;
        if (config.integer(key, spec.max_positions) < spec.max_positions) {
            refuse_feature(config.at(key), "a cache that is shorter than what attention sees");
        }
    }
}

void require_flag(const JsonValue& config, std::string_view key, bool implemented, std::string_view feature) {
    if (config_flag(config, key, implemented) != implemented) refuse_feature(config.at(key), feature);
}

void refuse_feature(const JsonValue& setting, std::string_view feature) {
    setting.refuse(fmt::format("Blockscope does not implement {}.", feature));
}

}  // namespace blockscope
