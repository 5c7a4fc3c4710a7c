#include <cmath>

#include "engine/formats/families/mappings.h"

namespace blockscope {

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

/// Its second and fourth norms act on the stream after each add. They are counted as sandwich norms, of the same size.
FamilyMapping map_huginn(const JsonValue& config) {
    require_flag(config, "bias", false, "a bias on the adapter");
    FamilyMapping mapping;
    cost_only(config.at("model_type"), "its random starting state and its norms on the stream", mapping);
    Spec& spec = mapping.spec;
    spec.prelude_layers = config.integer("n_layers_in_prelude", 2);
    spec.layers = config_size(config, {"n_layers_in_recurrent_block"}, 4);
    spec.coda_layers = config.integer("n_layers_in_coda", 2);
    spec.loops = config_size(config, {"mean_recurrence"}, 32);
    spec.vocabulary = config_size(config, {"padded_vocab_size", "vocab_size"}, 65536);
    spec.width = config_size(config, {"n_embd"}, 5280);
    spec.heads = config_size(config, {"n_heads"}, 55);
    spec.kv_heads = config_size(config, {"num_key_value_heads"}, spec.heads);
    spec.head_width = even_head_width(config, spec);
    spec.ffn_width = config_size(config, {"intermediate_size"}, 17920);
    spec.max_positions = config_size(config, {"block_size"}, 4096);
    spec.norm_epsilon = config.real("norm_eps", 1e-6);
    spec.activation = Activation::SwiGlu;
    spec.positions = Positions::RotaryPairs;
    spec.rotary_base = config.real("rope_base", 50000);
    spec.tied_head = config_flag(config, "tie_embeddings", true);
    spec.biases.query_key = config_flag(config, "qk_bias", true);
    spec.embedding_scale = std::sqrt(static_cast<double>(spec.width));
    spec.sandwich_norms = spec.adapter = true;
    return mapping;
}

}  // namespace blockscope
