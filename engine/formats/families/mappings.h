#pragma once

#include "engine/formats/families.h"
#include "engine/formats/families/family_config.h"

namespace blockscope {

// One function for each `model_type`.

// gpt_like.cpp: LayerNorm and an FFN without a gate.
FamilyMapping map_gpt2(const JsonValue& config);
FamilyMapping map_gptj(const JsonValue& config);
FamilyMapping map_codegen(const JsonValue& config);
FamilyMapping map_gpt_neox(const JsonValue& config);
FamilyMapping map_falcon(const JsonValue& config);
FamilyMapping map_phi(const JsonValue& config);

// llama_like.cpp: a gated FFN and Llama's names.
FamilyMapping map_llama(const JsonValue& config);
FamilyMapping map_mistral(const JsonValue& config);
FamilyMapping map_qwen2(const JsonValue& config);
FamilyMapping map_qwen3(const JsonValue& config);
FamilyMapping map_gemma2(const JsonValue& config);
FamilyMapping map_gemma3(const JsonValue& config);
FamilyMapping map_olmo2(const JsonValue& config);
FamilyMapping map_phi3(const JsonValue& config);
FamilyMapping map_cohere(const JsonValue& config);
FamilyMapping map_cohere2(const JsonValue& config);
FamilyMapping map_stablelm(const JsonValue& config);

// with_experts.cpp
FamilyMapping map_mixtral(const JsonValue& config);
FamilyMapping map_qwen3_moe(const JsonValue& config);
FamilyMapping map_deepseek_v3(const JsonValue& config);
FamilyMapping map_gpt_oss(const JsonValue& config);

// looped.cpp
FamilyMapping map_ouro(const JsonValue& config);
FamilyMapping map_huginn(const JsonValue& config);

struct LlamaDefaults {
    DefaultSizes sizes;
    /// With 0, or a null key, there are as many as heads.
    Index kv_heads = 0;
    double norm_epsilon = 1e-6;
    bool tied_head = false;
    Activation activation = Activation::SwiGlu;
    std::string_view activation_key = "hidden_act";
};

/// Llama's keys and names, with RMSNorm, and without biases, windows or positions.
FamilyMapping llama_layout(const JsonValue& config, const LlamaDefaults& defaults);

/// Reads `attention_bias`, which puts a bias on all four of attention's matrices.
void config_attention_bias(const JsonValue& config, Spec& spec, bool fallback = false);
void use_query_key_norms(FamilyMapping& mapping, QueryKeyNorm kind);

}  // namespace blockscope
