#include <cmath>

#include "engine/formats/families/layer_config.h"
#include "engine/formats/families/mappings.h"
#include "engine/formats/families/rotary_config.h"

namespace blockscope {
namespace {

FamilyMapping qwen_layout(const JsonValue& config, Index head_width) {
    FamilyMapping mapping = llama_layout(config, {{151936, 4096, 32, 32, 22016, 32768, head_width}, 32});
    config_rotary(config, {}, mapping);
    const Index full_layers = config.integer("max_window_layers", 28);
    if (config_flag(config, "use_sliding_window", false))
        config_windows(
            config, 4096, [&](Index layer) { return layer < full_layers; }, mapping.spec);
    return mapping;
}

FamilyMapping gemma_layout(const JsonValue& config, Index vocabulary, Index max_positions) {
    require_flag(config, "use_bidirectional_attention", false, "attention that looks ahead");
    FamilyMapping mapping = llama_layout(config, {.sizes = {vocabulary, 2304, 26, 8, 9216, max_positions, 256},
                                                  .kv_heads = 4,
                                                  .tied_head = true,
                                                  .activation = Activation::GeGlu,
                                                  .activation_key = "hidden_activation"});
    Spec& spec = mapping.spec;
    config_attention_bias(config, spec);
    spec.sandwich_norms = true;
    spec.embedding_scale = std::sqrt(static_cast<double>(spec.width));
    const double divisor = config.real("query_pre_attn_scalar", 256);
    if (divisor <= 0) config.at("query_pre_attn_scalar").refuse("must be more than 0.");
    if (divisor != static_cast<double>(spec.head_width)) spec.score_scale = 1 / std::sqrt(divisor);
    mapping.names.gains_less_one = true;
    mapping.names.modules["attn.out_norm"] = "post_attention_layernorm";
    mapping.names.modules["ffn.norm"] = "pre_feedforward_layernorm";
    mapping.names.modules["ffn.out_norm"] = "post_feedforward_layernorm";
    return mapping;
}

FamilyMapping cohere_layout(const JsonValue& config, double rotary_base) {
    FamilyMapping mapping = llama_layout(config, {.sizes = {256000, 8192, 40, 64, 22528, 8192}, .tied_head = true});
    Spec& spec = mapping.spec;
    spec.block = Block::Parallel;
    use_layer_norm(config, "layer_norm_eps", spec);
    spec.biases.norm = false;
    config_attention_bias(config, spec);
    config_rotary(config, {.default_base = rotary_base}, mapping);
    spec.positions = Positions::RotaryPairs;
    spec.logit_scale = config.real("logit_scale", 0.0625);
    return mapping;
}

}  // namespace

FamilyMapping llama_layout(const JsonValue& config, const LlamaDefaults& defaults) {
    FamilyMapping mapping{config_sizes(config, defaults.sizes, "intermediate_size", SizeKeys::WithHeadDim),
                          {.base = "model.",
                           .layers = "layers.",
                           .modules = {{"embed.tokens", "embed_tokens"},
                                       {"attn.norm", "input_layernorm"},
                                       {"attn.q", "self_attn.q_proj"},
                                       {"attn.k", "self_attn.k_proj"},
                                       {"attn.v", "self_attn.v_proj"},
                                       {"attn.o", "self_attn.o_proj"},
                                       {"ffn.norm", "post_attention_layernorm"},
                                       {"ffn.gate", "mlp.gate_proj"},
                                       {"ffn.up", "mlp.up_proj"},
                                       {"ffn.down", "mlp.down_proj"},
                                       {"final_norm", "norm"}}}};
    Spec& spec = mapping.spec;
    if (defaults.kv_heads > 0 && !config.mentions("num_key_value_heads")) spec.kv_heads = defaults.kv_heads;
    spec.kv_heads = config_size(config, {"num_key_value_heads"}, spec.kv_heads);
    spec.norm = NormKind::Rms;
    spec.norm_epsilon = config.real("rms_norm_eps", defaults.norm_epsilon);
    config_activation(config, defaults.activation_key, defaults.activation, mapping);
    spec.tied_head = config_flag(config, "tie_word_embeddings", defaults.tied_head);
    return mapping;
}

void config_attention_bias(const JsonValue& config, Spec& spec, bool fallback) {
    spec.biases.qkv = spec.biases.attention_out = config_flag(config, "attention_bias", fallback);
}

void use_query_key_norms(FamilyMapping& mapping, QueryKeyNorm kind) {
    mapping.spec.qk_norm = kind;
    mapping.names.modules.insert({{"attn.q_norm", "self_attn.q_norm"}, {"attn.k_norm", "self_attn.k_norm"}});
}

FamilyMapping map_llama(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {{32000, 4096, 32, 32, 11008, 2048}});
    config_rotary(config, {}, mapping);
    config_attention_bias(config, mapping.spec);
    mapping.spec.biases.ffn = config_flag(config, "mlp_bias", false);
    return mapping;
}

FamilyMapping map_mistral(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {{32000, 4096, 32, 32, 14336, 131072}, 8});
    config_rotary(config, {}, mapping);
    config_windows(config, 4096, {}, mapping.spec);
    return mapping;
}

FamilyMapping map_qwen2(const JsonValue& config) {
    FamilyMapping mapping = qwen_layout(config, 0);
    mapping.spec.biases.qkv = true;
    return mapping;
}

FamilyMapping map_qwen3(const JsonValue& config) {
    FamilyMapping mapping = qwen_layout(config, 128);
    config_attention_bias(config, mapping.spec);
    use_query_key_norms(mapping, QueryKeyNorm::SharedGain);
    return mapping;
}

FamilyMapping map_gemma2(const JsonValue& config) {
    FamilyMapping mapping = gemma_layout(config, 256000, 8192);
    const auto cap = [&](std::string_view key, double usual) {
        return config.real(key, config.mentions(key) ? 0 : usual);
    };
    mapping.spec.score_cap = cap("attn_logit_softcapping", 50);
    mapping.spec.logit_cap = cap("final_logit_softcapping", 30);
    config_rotary(config, {}, mapping);
    config_windows(config, 4096, every(2), mapping.spec);
    return mapping;
}

/// Transformers reads this family's `attn_logit_softcapping`, and does not use it.
FamilyMapping map_gemma3(const JsonValue& config) {
    FamilyMapping mapping = gemma_layout(config, 262208, 131072);
    use_query_key_norms(mapping, QueryKeyNorm::SharedGain);
    mapping.spec.logit_cap = config.real("final_logit_softcapping", 0);
    config_rotary_by_kind(config, mapping);
    config_windows(config, 4096, every(config_size(config, {"sliding_window_pattern"}, 6)), mapping.spec);
    return mapping;
}

FamilyMapping map_olmo2(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {.sizes = {50304, 4096, 32, 32, 11008, 2048}, .norm_epsilon = 1e-5});
    config_rotary(config, {}, mapping);
    config_attention_bias(config, mapping.spec);
    use_query_key_norms(mapping, QueryKeyNorm::AllHeads);
    mapping.spec.pre_norms = false;
    mapping.spec.sandwich_norms = true;
    mapping.names.modules.insert(
        {{"attn.out_norm", "post_attention_layernorm"}, {"ffn.out_norm", "post_feedforward_layernorm"}});
    return mapping;
}

FamilyMapping map_phi3(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {.sizes = {32064, 3072, 32, 32, 8192, 4096}, .norm_epsilon = 1e-5});
    // This family's "yarn" is an old name for LongRoPE.
    config_rotary(config, {.partial = true, .scalable = false}, mapping);
    config_one_window(config, 0, mapping.spec);
    mapping.names.modules.insert({{"attn.qkv", "self_attn.qkv_proj"}, {"ffn.gate_up", "mlp.gate_up_proj"}});
    return mapping;
}

FamilyMapping map_cohere(const JsonValue& config) {
    FamilyMapping mapping = cohere_layout(config, 500000);
    if (config_flag(config, "use_qk_norm", false)) use_query_key_norms(mapping, QueryKeyNorm::OwnGain);
    return mapping;
}

FamilyMapping map_cohere2(const JsonValue& config) {
    FamilyMapping mapping = cohere_layout(config, 10000);
    mapping.spec.full_rotary = {.fraction = 0};
    config_windows(config, 4096, every(config_size(config, {"sliding_window_pattern"}, 4)), mapping.spec);
    return mapping;
}

FamilyMapping map_stablelm(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {{50304, 2560, 32, 32, 6912, 4096}, 32});
    Spec& spec = mapping.spec;
    if (spec.query_width() != spec.width) config.at("head_dim").refuse("this family's heads share its width evenly.");
    if (config_flag(config, "use_parallel_residual", false)) spec.block = Block::Parallel;
    use_layer_norm(config, "layer_norm_eps", spec);
    spec.biases.qkv = config_flag(config, "use_qkv_bias", false);
    config_rotary(config, {.partial = true, .default_fraction = 0.25}, mapping);
    if (config_flag(config, "qk_layernorm", false)) spec.qk_norm = QueryKeyNorm::OwnGain;
    mapping.names.modules.insert(
        {{"attn.q_norm", "self_attn.q_layernorm.norms.{}"}, {"attn.k_norm", "self_attn.k_layernorm.norms.{}"}});
    return mapping;
}

}  // namespace blockscope
