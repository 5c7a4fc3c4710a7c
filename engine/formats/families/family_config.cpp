#include "engine/formats/families/family_config.h"

#include <fmt/core.h>

#include <map>

#include "engine/base/text.h"

namespace blockscope {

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
    const Index given = keys == SizeKeys::WithHeadDim ? config_size(config, {"head_dim"}, defaults.head_width) : 0;
    spec.head_width = given > 0 ? given : even_head_width(config, spec);
    return spec;
}

Index even_head_width(const JsonValue& config, const Spec& spec) {
    if (spec.width % spec.heads == 0) return spec.width / spec.heads;
    throw InputError(fmt::format("{}: a width of {} cannot be split evenly between {}.", config.file(), spec.width,
                                 counted(spec.heads, "head")));
}

void use_layer_norm(const JsonValue& config, std::string_view epsilon_key, Spec& spec) {
    spec.norm = NormKind::Layer;
    spec.norm_epsilon = config.real(epsilon_key, 1e-5);
    spec.biases.norm = true;
}

bool config_flag(const JsonValue& config, std::string_view key, bool fallback) {
    return config.flag(key, fallback && !config.mentions(key));
}

void config_activation(const JsonValue& config, std::string_view key, Activation fallback, FamilyMapping& mapping) {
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
    Spec& spec = mapping.spec;
    spec.activation = fallback;
    if (!config.has(key)) return;
    const std::string word = config.at(key).word();
    const auto found = known.find(word);
    if (!spec.gated() && found != known.end()) {
        spec.activation = found->second;
    } else if (spec.gated() && (word == "silu" || word == "swish")) {
        spec.activation = SwiGlu;
    } else if (spec.gated() && found != known.end() && found->second == GeluTanh) {
        spec.activation = GeGlu;
    } else {
        cost_only(config.at(key),
                  spec.gated() ? "that activation in a gated FFN" : "that activation in an FFN without a gate",
                  mapping);
    }
}

void cost_only(const JsonValue& setting, std::string_view feature, FamilyMapping& mapping) {
    if (!mapping.why_cost_only.empty()) return;
    mapping.why_cost_only =
        fmt::format("{}, but Blockscope does not implement {}, so this model opens for costing only.",
                    setting.statement(), feature);
}

bool cost_only_if_flag(const JsonValue& config, std::string_view key, std::string_view feature,
                       FamilyMapping& mapping) {
    const bool set = config_flag(config, key, false);
    if (set) cost_only(config.at(key), feature, mapping);
    return set;
}

void require_flag(const JsonValue& config, std::string_view key, bool implemented, std::string_view feature) {
    if (config_flag(config, key, implemented) != implemented) refuse_feature(config.at(key), feature);
}

void refuse_feature(const JsonValue& setting, std::string_view feature) {
    setting.refuse(fmt::format("Blockscope does not implement {}.", feature));
}

}  // namespace blockscope
