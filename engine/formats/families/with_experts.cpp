#include <cmath>
#include <set>

#include "engine/formats/families/layer_config.h"
#include "engine/formats/families/mappings.h"
#include "engine/formats/families/rotary_config.h"

namespace blockscope {
namespace {

void name_experts_as_qwen_does(TensorNames& names) {
    names.modules.insert({{"ffn.router", "mlp.gate"},
                          {"ffn.expert.gate", "mlp.experts.{}.gate_proj"},
                          {"ffn.expert.up", "mlp.experts.{}.up_proj"},
                          {"ffn.expert.down", "mlp.experts.{}.down_proj"}});
}

void config_latent(const JsonValue& config, FamilyMapping& mapping) {
    Spec& spec = mapping.spec;
    spec.kv_heads = spec.heads;
    spec.head_width = config_size(config, {"v_head_dim"}, 128);
    Latent& latent = spec.latent;
    latent = {.rank = config_size(config, {"kv_lora_rank"}, 512),
              .query_rank = config_size(config, {"q_lora_rank"}, config.mentions("q_lora_rank") ? 0 : 1536),
              .rotary_width = config_size(config, {"qk_rope_head_dim"}, 64),
              .key_width = config_size(config, {"qk_nope_head_dim"}, 128)};
    config_rotary_rates(config, {}, mapping);
    spec.positions = config_flag(config, "rope_interleave", true) ? Positions::RotaryPairs : Positions::RotaryHalves;
    if (const double boost = whole_head_boost(config, spec.rotary_scaling); boost != 1)
        spec.score_scale =
            boost * boost / std::sqrt(static_cast<double>(checked_sum(latent.key_width, latent.rotary_width)));
    mapping.names.modules["attn.q"] = latent.query_rank > 0 ? "self_attn.q_b_proj" : "self_attn.q_proj";
    mapping.names.modules.insert({{"attn.q_latent", "self_attn.q_a_proj"},
                                  {"attn.q_latent_norm", "self_attn.q_a_layernorm"},
                                  {"attn.kv_down", "self_attn.kv_a_proj_with_mqa"},
                                  {"attn.kv_latent_norm", "self_attn.kv_a_layernorm"},
                                  {"attn.kv", "self_attn.kv_b_proj"}});
}

}  // namespace

FamilyMapping map_mixtral(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {{32000, 4096, 32, 32, 14336, 131072}, 8, 1e-5});
    config_rotary(config, {.default_base = 1e6}, mapping);
    config_one_window(config, 0, mapping.spec);
    mapping.spec.experts = {.count = config_size(config, {"num_experts", "num_local_experts"}, 8),
                            .chosen = config_size(config, {"num_experts_per_tok"}, 2)};
    mapping.names.modules.insert({{"ffn.router", "block_sparse_moe.gate"},
                                  {"ffn.expert.gate", "block_sparse_moe.experts.{}.w1"},
                                  {"ffn.expert.down", "block_sparse_moe.experts.{}.w2"},
                                  {"ffn.expert.up", "block_sparse_moe.experts.{}.w3"}});
    return mapping;
}

FamilyMapping map_qwen3_moe(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {{151936, 2048, 24, 32, 6144, 32768}, 4});
    Spec& spec = mapping.spec;
    config_rotary(config, {}, mapping);
    config_attention_bias(config, spec);
    use_query_key_norms(mapping, QueryKeyNorm::SharedGain);
    if (config_flag(config, "use_sliding_window", false)) config_one_window(config, 4096, spec);
    spec.experts = {.count = config.integer("num_local_experts", config.integer("num_experts", 128)),
                    .chosen = config_size(config, {"num_experts_per_tok"}, 8),
                    .width = config_size(config, {"moe_intermediate_size"}, 768),
                    .normalised = config_flag(config, "norm_topk_prob", false)};
    std::set<Index> listed;
    if (config.has("mlp_only_layers")) {
        for (const JsonValue& layer : config.at("mlp_only_layers").items()) listed.insert(layer.integer());
    }
    const LayerTest is_sparse = every(config_size(config, {"decoder_sparse_step"}, 1));
    spec.dense_layers =
        layers_where(config, spec.layers, [&](Index layer) { return listed.contains(layer) || !is_sparse(layer); });
    name_experts_as_qwen_does(mapping.names);
    return mapping;
}

FamilyMapping map_deepseek_v3(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {{129280, 7168, 61, 128, 18432, 4096, 128}});
    Spec& spec = mapping.spec;
    config_attention_bias(config, spec);
    config_latent(config, mapping);
    if (config.integer("moe_layer_freq", 1) != 1)
        refuse_feature(config.at("moe_layer_freq"), "that spacing of experts");
    if (config.word("scoring_func", "sigmoid") != "sigmoid")
        cost_only(config.at("scoring_func"), "that router in this family", mapping);
    spec.experts = {.count = config_size(config, {"num_local_experts", "n_routed_experts"}, 256),
                    .chosen = config_size(config, {"num_experts_per_tok"}, 8),
                    .shared = config.integer("n_shared_experts", 1),
                    .width = config_size(config, {"moe_intermediate_size"}, 2048),
                    .sigmoid_scores = true,
                    .normalised = config_flag(config, "norm_topk_prob", true),
                    .scale = config.real("routed_scaling_factor", 2.5),
                    .groups = config_size(config, {"n_group"}, 8),
                    .chosen_groups = config_size(config, {"topk_group"}, 4)};
    spec.dense_layers.add({0, config.integer("first_k_dense_replace", 3)});
    name_experts_as_qwen_does(mapping.names);
    mapping.names.modules.insert({{"ffn.choice", "mlp.gate.e_score_correction_bias"},
                                  {"ffn.shared.gate", "mlp.shared_experts.gate_proj"},
                                  {"ffn.shared.up", "mlp.shared_experts.up_proj"},
                                  {"ffn.shared.down", "mlp.shared_experts.down_proj"}});
    return mapping;
}

FamilyMapping map_gpt_oss(const JsonValue& config) {
    FamilyMapping mapping = llama_layout(config, {{201088, 2880, 36, 64, 2880, 131072, 64}, 8, 1e-5});
    Spec& spec = mapping.spec;
    cost_only(config.at("model_type"), "its experts' clamped activation", mapping);
    config_rotary(config, {.default_base = 150000}, mapping);
    config_attention_bias(config, spec, true);
    config_windows(config, 128, every(2), spec);
    spec.attention_sinks = spec.biases.ffn = true;
    spec.experts = {.count = config_size(config, {"num_experts", "num_local_experts"}, 128),
                    .chosen = config_size(config, {"num_experts_per_tok"}, 4)};
    return mapping;
}

}  // namespace blockscope
