#include <fmt/format.h>

#include "engine/base/text.h"
#include "engine/formats/families/mappings.h"
#include "engine/formats/families/rotary_config.h"

namespace blockscope {

FamilyMapping map_gpt2(const JsonValue& config) {
    require_flag(config, "add_cross_attention", false, "cross-attention");
    FamilyMapping mapping{
        config_sizes(config, {.vocabulary = 50257, .width = 768, .layers = 12, .heads = 12, .max_positions = 1024},
                     "n_inner", SizeKeys::Gpt2)};
    Spec& spec = mapping.spec;
    spec.biases = {.qkv = true, .attention_out = true, .ffn = true};
    use_layer_norm(config, "layer_norm_epsilon", spec);
    config_activation(config, "activation_function", Activation::GeluTanh, mapping);
    spec.positions = Positions::Learned;
    if (!config_flag(config, "scale_attn_weights", true)) spec.score_scale = 1;
    cost_only_if_flag(config, "scale_attn_by_inverse_layer_idx", "attention scores scaled by depth", mapping);
    spec.tied_head = config_flag(config, "tie_word_embeddings", true);
    mapping.names = {.base = "transformer.",
                     .layers = "h.",
                     .modules = {{"embed.tokens", "wte"},
                                 {"embed.positions", "wpe"},
                                 {"attn.norm", "ln_1"},
                                 {"attn.qkv", "attn.c_attn"},
                                 {"attn.o", "attn.c_proj"},
                                 {"ffn.norm", "ln_2"},
                                 {"ffn.up", "mlp.c_fc"},
                                 {"ffn.down", "mlp.c_proj"},
                                 {"final_norm", "ln_f"}},
                     .inputs_first = true};
    return mapping;
}

FamilyMapping map_gptj(const JsonValue& config) {
    FamilyMapping mapping{
        config_sizes(config, {.vocabulary = 50400, .width = 4096, .layers = 28, .heads = 16, .max_positions = 2048},
                     "n_inner", SizeKeys::Gpt2)};
    Spec& spec = mapping.spec;
    spec.block = Block::Parallel;
    spec.biases = {.ffn = true, .head = true};
    use_layer_norm(config, "layer_norm_epsilon", spec);
    config_activation(config, "activation_function", Activation::GeluTanh, mapping);
    spec.positions = Positions::RotaryPairs;
    const Index rotated = config_size(config, {"rotary_dim"}, config.mentions("rotary_dim") ? spec.width : 64);
    if (rotated % 2 != 0 || rotated > spec.head_width) {
        throw InputError(fmt::format("{}: rotary_dim comes to {}, but must be even and at most the head width, {}.",
                                     config.file(), rotated, spec.head_width));
    }
    spec.rotary_fraction = static_cast<double>(rotated) / static_cast<double>(spec.head_width);
    spec.tied_head = config_flag(config, "tie_word_embeddings", false);
    mapping.names = {.base = "transformer.",
                     .layers = "h.",
                     .modules = {{"embed.tokens", "wte"},
                                 {"attn.norm", "ln_1"},
                                 {"attn.q", "attn.q_proj"},
                                 {"attn.k", "attn.k_proj"},
                                 {"attn.v", "attn.v_proj"},
                                 {"attn.o", "attn.out_proj"},
                                 {"ffn.up", "mlp.fc_in"},
                                 {"ffn.down", "mlp.fc_out"},
                                 {"final_norm", "ln_f"}}};
    return mapping;
}

FamilyMapping map_codegen(const JsonValue& config) {
    FamilyMapping mapping = map_gptj(config);
    if (mapping.spec.heads % 4 != 0) {
        throw InputError(fmt::format("{}: CodeGen's four shards cannot share {} evenly.", config.file(),
                                     counted(mapping.spec.heads, "head")));
    }
    mapping.names.modules["attn.qkv"] = "attn.qkv_proj";
    return mapping;
}

FamilyMapping map_gpt_neox(const JsonValue& config) {
    FamilyMapping mapping{config_sizes(
        config,
        {.vocabulary = 50432, .width = 6144, .layers = 44, .heads = 64, .ffn_width = 24576, .max_positions = 2048},
        "intermediate_size", SizeKeys::Usual)};
    Spec& spec = mapping.spec;
    spec.block = config_flag(config, "use_parallel_residual", true) ? Block::ParallelTwoNorms : Block::Serial;
    const bool attention_bias = config_flag(config, "attention_bias", true);
    spec.biases = {.qkv = attention_bias, .attention_out = attention_bias, .ffn = true};
    use_layer_norm(config, "layer_norm_eps", spec);
    config_activation(config, "hidden_act", Activation::Gelu, mapping);
    config_rotary(config,
                  {.base = "rotary_emb_base", .fraction = "rotary_pct", .partial = true, .default_fraction = 0.25},
                  mapping);
    spec.tied_head = config_flag(config, "tie_word_embeddings", false);
    mapping.names = {.base = "gpt_neox.",
                     .layers = "layers.",
                     .modules = {{"embed.tokens", "embed_in"},
                                 {"attn.norm", "input_layernorm"},
                                 {"attn.qkv", "attention.query_key_value"},
                                 {"attn.o", "attention.dense"},
                                 {"ffn.norm", "post_attention_layernorm"},
                                 {"ffn.up", "mlp.dense_h_to_4h"},
                                 {"ffn.down", "mlp.dense_4h_to_h"},
                                 {"final_norm", "final_layer_norm"}}};
    return mapping;
}

FamilyMapping map_falcon(const JsonValue& config) {
    FamilyMapping mapping{
        config_sizes(config, {.vocabulary = 65024, .width = 4544, .layers = 32, .heads = 71, .max_positions = 2048},
                     "ffn_hidden_size", SizeKeys::Falcon)};
    Spec& spec = mapping.spec;
    if (config_flag(config, "new_decoder_architecture", false)) {
        require_flag(config, "parallel_attn", true, "a serial block with new_decoder_architecture");
        const Index norms = config.integer("num_ln_in_parallel_attn", 2);
        if (norms != 1 && norms != 2) config.at("num_ln_in_parallel_attn").refuse("must be 1 or 2.");
        spec.block = norms == 2 ? Block::ParallelTwoNorms : Block::Parallel;
        spec.kv_heads = config_size(config, {"num_kv_heads"}, spec.heads);
    } else {
        spec.block = config_flag(config, "parallel_attn", true) ? Block::Parallel : Block::Serial;
        if (spec.block == Block::Parallel && config.integer("num_ln_in_parallel_attn", 1) == 2) {
            config.at("num_ln_in_parallel_attn").refuse("two norms need new_decoder_architecture.");
        }
        if (config_flag(config, "multi_query", true)) {
            spec.kv_heads = 1;
        } else if (config.integer("num_kv_heads", spec.heads) != spec.heads) {
            config.at("num_kv_heads").refuse("grouped heads need new_decoder_architecture.");
        }
    }
    const bool bias = config_flag(config, "bias", false);
    spec.biases = {.qkv = bias, .attention_out = bias, .ffn = bias};
    use_layer_norm(config, "layer_norm_epsilon", spec);
    config_activation(config, "activation", Activation::Gelu, mapping);
    config_rotary(config, {}, mapping);
    if (cost_only_if_flag(config, "alibi", "ALiBi positions", mapping)) spec.rotary_fraction = 0;
    spec.tied_head = config_flag(config, "tie_word_embeddings", true);
    const bool two_norms = spec.block == Block::ParallelTwoNorms;
    mapping.names = {.base = "transformer.",
                     .layers = "h.",
                     .modules = {{"embed.tokens", "word_embeddings"},
                                 {"attn.norm", two_norms ? "ln_attn" : "input_layernorm"},
                                 {"attn.qkv", "self_attention.query_key_value"},
                                 {"attn.o", "self_attention.dense"},
                                 {"ffn.norm", two_norms ? "ln_mlp" : "post_attention_layernorm"},
                                 {"ffn.up", "mlp.dense_h_to_4h"},
                                 {"ffn.down", "mlp.dense_4h_to_h"},
                                 {"final_norm", "ln_f"}}};
    return mapping;
}

FamilyMapping map_phi(const JsonValue& config) {
    require_flag(config, "qk_layernorm", false, "norms with biases on the queries and keys");
    FamilyMapping mapping{config_sizes(
        config,
        {.vocabulary = 51200, .width = 2048, .layers = 24, .heads = 32, .ffn_width = 8192, .max_positions = 2048},
        "intermediate_size", SizeKeys::WithHeadDim)};
    Spec& spec = mapping.spec;
    spec.block = Block::Parallel;
    spec.kv_heads = config_size(config, {"num_key_value_heads"}, spec.heads);
    spec.biases = {.qkv = true, .attention_out = true, .ffn = true, .head = true};
    use_layer_norm(config, "layer_norm_eps", spec);
    config_activation(config, "hidden_act", Activation::GeluTanh, mapping);
    config_rotary(config, {.partial = true, .default_fraction = 0.5}, mapping);
    spec.tied_head = config_flag(config, "tie_word_embeddings", false);
    mapping.names = {.base = "model.",
                     .layers = "layers.",
                     .modules = {{"embed.tokens", "embed_tokens"},
                                 {"attn.norm", "input_layernorm"},
                                 {"attn.q", "self_attn.q_proj"},
                                 {"attn.k", "self_attn.k_proj"},
                                 {"attn.v", "self_attn.v_proj"},
                                 {"attn.o", "self_attn.dense"},
                                 {"ffn.up", "mlp.fc1"},
                                 {"ffn.down", "mlp.fc2"},
                                 {"final_norm", "final_layernorm"}}};
    return mapping;
}

}  // namespace blockscope
