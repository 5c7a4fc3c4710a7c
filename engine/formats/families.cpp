#include "engine/formats/families.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/formats/family_config.h"

namespace blockscope {
namespace {

void use_layer_norm(const JsonValue& config, std::string_view epsilon_key, Spec& spec) {
    spec.norm = NormKind::Layer;
    spec.norm_epsilon = config.real(epsilon_key, 1e-5);
    spec.biases.norm = true;
}

FamilyMapping map_gpt2(const JsonValue& config) {
    require_flag(config, "scale_attn_weights", true, "unscaled attention scores");
    require_flag(config, "scale_attn_by_inverse_layer_idx", false, "attention scores scaled by depth");
    require_flag(config, "add_cross_attention", false, "cross-attention");
    Spec spec =
        config_sizes(config, {.vocabulary = 50257, .width = 768, .layers = 12, .heads = 12, .max_positions = 1024},
                     "n_inner", SizeKeys::Gpt2);
    spec.biases = {.qkv = true, .attention_out = true, .ffn = true};
    use_layer_norm(config, "layer_norm_epsilon", spec);
    spec.activation = config_activation(config, "activation_function", Activation::GeluTanh);
    spec.positions = Positions::Learned;
    spec.tied_head = config_flag(config, "tie_word_embeddings", true);
    return {spec,
            {.base = "transformer.",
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
             .inputs_first = true}};
}

FamilyMapping map_gptj(const JsonValue& config) {
    Spec spec =
        config_sizes(config, {.vocabulary = 50400, .width = 4096, .layers = 28, .heads = 16, .max_positions = 2048},
                     "n_inner", SizeKeys::Gpt2);
    spec.block = Block::Parallel;
    spec.biases = {.ffn = true, .head = true};
    use_layer_norm(config, "layer_norm_epsilon", spec);
    spec.activation = config_activation(config, "activation_function", Activation::GeluTanh);
    spec.positions = Positions::RotaryPairs;
    const Index rotated = config_size(config, {"rotary_dim"}, config.mentions("rotary_dim") ? spec.width : 64);
    if (rotated % 2 != 0 || rotated > spec.head_width) {
        throw InputError(fmt::format("{}: rotary_dim comes to {}, but must be even and at most the head width, {}.",
                                     config.file(), rotated, spec.head_width));
    }
    spec.rotary_fraction = static_cast<double>(rotated) / static_cast<double>(spec.head_width);
    spec.tied_head = config_flag(config, "tie_word_embeddings", false);
    return {spec,
            {.base = "transformer.",
             .layers = "h.",
             .modules = {{"embed.tokens", "wte"},
                         {"attn.norm", "ln_1"},
                         {"attn.q", "attn.q_proj"},
                         {"attn.k", "attn.k_proj"},
                         {"attn.v", "attn.v_proj"},
                         {"attn.o", "attn.out_proj"},
                         {"ffn.up", "mlp.fc_in"},
                         {"ffn.down", "mlp.fc_out"},
                         {"final_norm", "ln_f"}}}};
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
    Spec spec = config_sizes(
        config,
        {.vocabulary = 50432, .width = 6144, .layers = 44, .heads = 64, .ffn_width = 24576, .max_positions = 2048},
        "intermediate_size", SizeKeys::Usual);
    spec.block = config_flag(config, "use_parallel_residual", true) ? Block::ParallelTwoNorms : Block::Serial;
    const bool attention_bias = config_flag(config, "attention_bias", true);
    spec.biases = {.qkv = attention_bias, .attention_out = attention_bias, .ffn = true};
    use_layer_norm(config, "layer_norm_eps", spec);
    spec.activation = config_activation(config, "hidden_act", Activation::Gelu);
    config_rotary(config, {.base = "rotary_emb_base", .fraction = "rotary_pct", .default_fraction = 0.25}, spec);
    spec.tied_head = config_flag(config, "tie_word_embeddings", false);
    return {spec,
            {.base = "gpt_neox.",
             .layers = "layers.",
             .modules = {{"embed.tokens", "embed_in"},
                         {"attn.norm", "input_layernorm"},
                         {"attn.qkv", "attention.query_key_value"},
                         {"attn.o", "attention.dense"},
                         {"ffn.norm", "post_attention_layernorm"},
                         {"ffn.up", "mlp.dense_h_to_4h"},
                         {"ffn.down", "mlp.dense_4h_to_h"},
                         {"final_norm", "final_layer_norm"}}}};
}

FamilyMapping map_falcon(const JsonValue& config) {
    require_flag(config, "alibi", false, "ALiBi positions");
    Spec spec =
        config_sizes(config, {.vocabulary = 65024, .width = 4544, .layers = 32, .heads = 71, .max_positions = 2048},
                     "ffn_hidden_size", SizeKeys::Falcon);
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
    spec.activation = config_activation(config, "activation", Activation::Gelu);
    config_rotary(config, {}, spec);
    spec.tied_head = config_flag(config, "tie_word_embeddings", true);
    const bool two_norms = spec.block == Block::ParallelTwoNorms;
    return {spec,
            {.base = "transformer.",
             .layers = "h.",
             .modules = {{"embed.tokens", "word_embeddings"},
                         {"attn.norm", two_norms ? "ln_attn" : "input_layernorm"},
                         {"attn.qkv", "self_attention.query_key_value"},
                         {"attn.o", "self_attention.dense"},
                         {"ffn.norm", two_norms ? "ln_mlp" : "post_attention_layernorm"},
                         {"ffn.up", "mlp.dense_h_to_4h"},
                         {"ffn.down", "mlp.dense_4h_to_h"},
                         {"final_norm", "ln_f"}}}};
}

FamilyMapping map_phi(const JsonValue& config) {
    require_flag(config, "qk_layernorm", false, "norms on the queries and keys");
    Spec spec = config_sizes(
        config,
        {.vocabulary = 51200, .width = 2048, .layers = 24, .heads = 32, .ffn_width = 8192, .max_positions = 2048},
        "intermediate_size", SizeKeys::WithHeadDim);
    spec.block = Block::Parallel;
    spec.kv_heads = config_size(config, {"num_key_value_heads"}, spec.heads);
    spec.biases = {.qkv = true, .attention_out = true, .ffn = true, .head = true};
    use_layer_norm(config, "layer_norm_eps", spec);
    spec.activation = config_activation(config, "hidden_act", Activation::GeluTanh);
    config_rotary(config, {.default_fraction = 0.5}, spec);
    spec.tied_head = config_flag(config, "tie_word_embeddings", false);
    return {spec,
            {.base = "model.",
             .layers = "layers.",
             .modules = {{"embed.tokens", "embed_tokens"},
                         {"attn.norm", "input_layernorm"},
                         {"attn.q", "self_attn.q_proj"},
                         {"attn.k", "self_attn.k_proj"},
                         {"attn.v", "self_attn.v_proj"},
                         {"attn.o", "self_attn.dense"},
                         {"ffn.up", "mlp.fc1"},
                         {"ffn.down", "mlp.fc2"},
                         {"final_norm", "final_layernorm"}}}};
}

/// `default_kv_heads` stands in for an absent key. With 0, or a null key, there are as many as heads.
FamilyMapping map_llama_like(const JsonValue& config, const DefaultSizes& defaults, Index default_kv_heads) {
    Spec spec = config_sizes(config, defaults, "intermediate_size", SizeKeys::WithHeadDim);
    if (default_kv_heads > 0 && !config.mentions("num_key_value_heads")) spec.kv_heads = default_kv_heads;
    spec.kv_heads = config_size(config, {"num_key_value_heads"}, spec.kv_heads);
    spec.norm = NormKind::Rms;
    spec.norm_epsilon = config.real("rms_norm_eps", 1e-6);
    if (const std::string gate = config.word("hidden_act", "silu"); gate != "silu" && gate != "swish") {
        refuse_feature(config.at("hidden_act"), "a gated FFN with any activation but SiLU");
    }
    spec.activation = Activation::SwiGlu;
    config_rotary(config, {}, spec);
    spec.tied_head = config_flag(config, "tie_word_embeddings", false);
    return {spec,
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
}

/// `sliding_window` if every layer slides and 0 if none does. `layer_types`, if given, overrides `sliding_layers`.
Index shared_window(const JsonValue& config, Index layers, Index sliding_layers) {
    const Index window = config_size(config, {"sliding_window"}, config.mentions("sliding_window") ? 0 : 4096);
    if (config.has("layer_types")) {
        const std::vector<JsonValue> types = config.at("layer_types").items();
        layers = std::ssize(types);
        sliding_layers = std::ranges::count(types, "sliding_attention", [](const auto& type) { return type.word(); });
    }
    if (window == 0 || sliding_layers <= 0) return 0;
    if (sliding_layers < layers) {
        throw InputError(fmt::format(
            "{}: layer_types or max_window_layers gives {} of {} a sliding window, but Blockscope does not implement "
            "layers that differ.",
            config.file(), sliding_layers, counted(layers, "layer")));
    }
    return window;
}

FamilyMapping map_llama(const JsonValue& config) {
    FamilyMapping mapping = map_llama_like(
        config,
        {.vocabulary = 32000, .width = 4096, .layers = 32, .heads = 32, .ffn_width = 11008, .max_positions = 2048}, 0);
    const bool attention_bias = config_flag(config, "attention_bias", false);
    mapping.spec.biases = {
        .qkv = attention_bias, .attention_out = attention_bias, .ffn = config_flag(config, "mlp_bias", false)};
    return mapping;
}

FamilyMapping map_mistral(const JsonValue& config) {
    FamilyMapping mapping = map_llama_like(
        config,
        {.vocabulary = 32000, .width = 4096, .layers = 32, .heads = 32, .ffn_width = 14336, .max_positions = 131072},
        8);
    mapping.spec.window = shared_window(config, mapping.spec.layers, mapping.spec.layers);
    return mapping;
}

FamilyMapping map_qwen2(const JsonValue& config) {
    FamilyMapping mapping = map_llama_like(
        config,
        {.vocabulary = 151936, .width = 4096, .layers = 32, .heads = 32, .ffn_width = 22016, .max_positions = 32768},
        32);
    Spec& spec = mapping.spec;
    spec.biases.qkv = true;
    if (config_flag(config, "use_sliding_window", false)) {
        const Index full_layers = std::max<Index>(config.integer("max_window_layers", 28), 0);
        spec.window = shared_window(config, spec.layers, spec.layers - full_layers);
    }
    return mapping;
}

/// Ouro's config is Qwen2's with the loop added.
FamilyMapping map_ouro(const JsonValue& config) {
    if (config.real("early_exit_threshold", 1) < 1) refuse_feature(config.at("early_exit_threshold"), "early exit");
    if (config.has("early_exit_step")) refuse_feature(config.at("early_exit_step"), "early exit");
    FamilyMapping mapping = map_qwen2(config);
    Spec& spec = mapping.spec;
    spec.biases = {};
    spec.loops = config_size(config, {"total_ut_steps"}, 4);
    spec.norm_between_passes = true;
    spec.sandwich_norms = true;
    spec.exit_gate = true;
    mapping.names.modules.insert({{"attn.out_norm", "input_layernorm_2"},
                                  {"ffn.out_norm", "post_attention_layernorm_2"},
                                  {"exit_gate", "early_exit_gate"}});
    return mapping;
}

struct Family {
    FamilyMapping (*map)(const JsonValue&);
    /// The names of the family's own classes are this and one of `class_endings`.
    std::string_view class_stem;
    std::vector<std::string_view> class_endings{"ForCausalLM", "Model", "ForSequenceClassification",
                                                "ForTokenClassification", "ForQuestionAnswering"};
};

std::map<std::string, Family> known_families() {
    Family gpt2{map_gpt2, "GPT2"};
    gpt2.class_endings.front() = "LMHeadModel";
    gpt2.class_endings.emplace_back("DoubleHeadsModel");
    return {
        {"codegen", {map_codegen, "CodeGen"}},   {"falcon", {map_falcon, "Falcon"}}, {"gpt2", gpt2},
        {"gpt_neox", {map_gpt_neox, "GPTNeoX"}}, {"gptj", {map_gptj, "GPTJ"}},       {"llama", {map_llama, "Llama"}},
        {"mistral", {map_mistral, "Mistral"}},   {"ouro", {map_ouro, "Ouro"}},       {"phi", {map_phi, "Phi"}},
        {"qwen2", {map_qwen2, "Qwen2"}}};
}

/// A model with code of its own often keeps the `model_type` of the family that it began as. `auto_map` alone shows
/// nothing: many models of a family bring a copy of its code.
void refuse_custom_code(const JsonValue& config, const Family& family) {
    if (!config.has("architectures")) return;
    const std::vector<JsonValue> classes = config.at("architectures").items();
    if (classes.empty()) return;
    for (const JsonValue& name : classes) {
        for (const std::string_view ending : family.class_endings) {
            if (name.word() == lower_case(fmt::format("{}{}", family.class_stem, ending))) return;
        }
    }
    config.at("architectures")
        .refuse(fmt::format("that is custom code, not one of the family's own classes such as {}{}. Blockscope cannot "
                            "tell what it computes.",
                            family.class_stem, family.class_endings.front()));
}

}  // namespace

FamilyMapping map_family(const JsonValue& config) {
    const std::map<std::string, Family> families = known_families();
    const JsonValue type = config.at("model_type");
    const auto found = families.find(type.word());
    if (found == families.end()) {
        std::vector<std::string> known(families.size());
        std::ranges::transform(families, known.begin(), [](const auto& family) { return family.first; });
        type.refuse(fmt::format("Blockscope reads {}.", listed(known, "and")));
    }
    const auto& [name, family] = *found;
    refuse_custom_code(config, family);
    if (config.has("configuration_files")) {
        refuse_feature(config.at("configuration_files"), "a config for each version of transformers");
    }
    for (const std::string_view key : {"quantization_config", "quantization"}) {
        if (config.has(key)) refuse_feature(config.at(key), "quantised weights");
    }
    require_flag(config, "is_causal", true, "attention that looks ahead");
    FamilyMapping mapping = family.map(config);
    refuse_layer_overrides(config, mapping.spec, name == "mistral" || name == "qwen2" || name == "ouro");
    if (mapping.spec.positions == Positions::RotaryHalves) mapping.why_cost_only = rotary_scaling_notice(config);
    return mapping;
}

}  // namespace blockscope
