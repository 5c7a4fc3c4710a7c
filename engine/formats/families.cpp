#include "engine/formats/families.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/formats/families/layer_config.h"
#include "engine/formats/families/mappings.h"

namespace blockscope {
namespace {

struct Family {
    FamilyMapping (*map)(const JsonValue&);
    /// The names of the family's own classes are this and one of `class_endings`.
    std::string_view class_stem;
    bool has_window = false;
    std::vector<std::string_view> class_endings{"ForCausalLM", "Model", "ForSequenceClassification",
                                                "ForTokenClassification", "ForQuestionAnswering"};
};

std::map<std::string, Family> known_families() {
    Family gpt2{map_gpt2, "GPT2"};
    gpt2.class_endings.front() = "LMHeadModel";
    gpt2.class_endings.emplace_back("DoubleHeadsModel");
    Family gemma3{map_gemma3, "Gemma3", true};
    gemma3.class_endings.insert(gemma3.class_endings.end(), {"TextModel", "TextForSequenceClassification"});
    return {{"codegen", {map_codegen, "CodeGen"}},
            {"cohere", {map_cohere, "Cohere"}},
            {"cohere2", {map_cohere2, "Cohere2", true}},
            {"deepseek_v3", {map_deepseek_v3, "DeepseekV3"}},
            {"falcon", {map_falcon, "Falcon"}},
            {"gemma2", {map_gemma2, "Gemma2", true}},
            {"gemma3_text", gemma3},
            {"gpt2", gpt2},
            {"gpt_neox", {map_gpt_neox, "GPTNeoX"}},
            {"gpt_oss", {map_gpt_oss, "GptOss", true}},
            {"gptj", {map_gptj, "GPTJ"}},
            {"huginn_raven", {map_huginn, "Raven"}},
            {"kimi_k2", {map_deepseek_v3, "DeepseekV3"}},
            {"llama", {map_llama, "Llama"}},
            {"mistral", {map_mistral, "Mistral", true}},
            {"mixtral", {map_mixtral, "Mixtral", true}},
            {"olmo2", {map_olmo2, "Olmo2"}},
            {"ouro", {map_ouro, "Ouro", true}},
            {"phi", {map_phi, "Phi"}},
            {"phi3", {map_phi3, "Phi3", true}},
            {"qwen2", {map_qwen2, "Qwen2", true}},
            {"qwen3", {map_qwen3, "Qwen3", true}},
            {"qwen3_moe", {map_qwen3_moe, "Qwen3Moe", true}},
            {"stablelm", {map_stablelm, "StableLm"}}};
}

/// The family of the text model in a multimodal one whose config does not name it, or names it otherwise.
std::string text_family(const std::string& type) {
    const std::map<std::string, std::string> inside{
        {"gemma3", "gemma3_text"},    {"llava", "llama"},         {"mistral3", "mistral"},
        {"qwen2_vl", "qwen2"},        {"qwen2_vl_text", "qwen2"}, {"qwen2_5_vl", "qwen2"},
        {"qwen2_5_vl_text", "qwen2"}, {"qwen3_vl_text", "qwen3"}, {"qwen3_vl_moe_text", "qwen3_moe"}};
    const auto found = inside.find(type);
    return found == inside.end() ? type : found->second;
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
    const JsonValue outer_type = config.at("model_type");
    const bool nested = config.has("text_config") && !families.contains(outer_type.word());
    const JsonValue text = nested ? config.at("text_config") : config;
    const JsonValue type = text.has("model_type") ? text.at("model_type") : outer_type;
    const auto found = families.find(text_family(type.word()));
    if (found == families.end()) {
        std::vector<std::string> known(families.size());
        std::ranges::transform(families, known.begin(), [](const auto& family) { return family.first; });
        type.refuse(fmt::format("Blockscope reads {}.", listed(known, "and")));
    }
    const Family& family = found->second;
    if (found->first == type.word()) refuse_custom_code(text, family);
    if (config.has("configuration_files"))
        refuse_feature(config.at("configuration_files"), "a config for each version of transformers");
    require_flag(text, "is_causal", true, "attention that looks ahead");

    FamilyMapping mapping = family.map(text);
    refuse_layer_overrides(text, mapping.spec, family.has_window);
    for (const std::string_view key : {"quantization_config", "quantization"}) {
        if (config.has(key)) cost_only(config.at(key), "quantised weights", mapping);
    }
    if (found->first == outer_type.word()) return mapping;
    if (!text.mentions("tie_word_embeddings"))
        mapping.spec.tied_head = config.flag("tie_word_embeddings", mapping.spec.tied_head);
    mapping.why_cost_only =
        fmt::format("{}, a multimodal model. It opens for costing only, and only its text model is counted.",
                    outer_type.statement());
    return mapping;
}

}  // namespace blockscope
