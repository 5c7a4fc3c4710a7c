#include <fmt/core.h>

#include "app/model_files/model_folder.h"
#include "engine/base/text.h"
#include "engine/cost/cost.h"
#include "engine/model/fused_order.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace blockscope {
namespace {

using Catch::Matchers::Contains;

Model model_of_config(std::string_view family, std::string_view keys = R"("note": 0)") {
    return load_model_from_memory("m", fmt::format(R"({{"model_type": "{}", {}}})", family, keys), "");
}

std::string config_refusal(std::string_view family, std::string_view keys) {
    return refusal_of([&] { model_of_config(family, keys); });
}

std::string fused_order_text(std::string_view family, Index heads, Index kv_heads) {
    const std::optional<FusedOrder> order =
        fused_order(family, {.heads = heads, .kv_heads = kv_heads, .head_width = 3});
    if (!order) return "none";
    std::vector<std::string> runs;
    for (const FusedRun& run : order->runs) {
        CHECK(run.columns == Range{3 * std::ssize(runs), 3});
        runs.push_back(fmt::format("{}{}", name_of(run.role), run.head + 1));
    }
    return joined(runs, " ");
}

TEST_CASE("Every reference checkpoint fills its slots, with as many parameters as PyTorch counts", "[io]") {
    std::set<std::string> families;
    for (const std::string& name : reference_checkpoint_names()) {
        CAPTURE(name);
        const Model model = load_model(reference_checkpoint(name)).finish();
        families.insert(model.family);
        CHECK(count_parameters(model.spec) == reference_facts(name).at("parameters").integer());
        CHECK(same_numbers(fit_weights(model.spec, model.weights, 0).finish().weights, model.weights));
        CHECK_FALSE(why_no_weights(model));
    }
    CHECK(families.size() == 21);
}

TEST_CASE("Absent sizes take the defaults of transformers", "[io]") {
    const JsonValue counts =
        JsonValue::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/default_parameters.json"), "defaults");
    REQUIRE(counts.keys().size() == 21);
    for (const std::string& family : counts.keys()) {
        CAPTURE(family);
        CHECK(count_parameters(model_of_config(family).spec) == counts.at(family).integer());
    }
}

TEST_CASE("A null key can mean something other than an absent one", "[io]") {
    CHECK(model_of_config("mistral").spec.window == 4096);
    CHECK(model_of_config("mistral", R"("sliding_window": null)").spec.window == 0);
    CHECK(model_of_config("mistral", R"("num_key_value_heads": null)").spec.kv_heads == 32);
}

TEST_CASE("Letter case and stray spaces in a config's words do not matter", "[io]") {
    const Model model = model_of_config(" GPT2", R"("activation_function": "ReLU ")");
    CHECK(model.family == "gpt2");
    CHECK(model.spec.activation == Activation::Relu);
}

TEST_CASE("A model too large to run opens for costing and says so", "[io]") {
    const std::string config = R"({"model_type": "ouro", "vocab_size": 49152, "hidden_size": 2048, "head_dim": 128,
        "num_hidden_layers": 48, "num_attention_heads": 16, "num_key_value_heads": 16, "intermediate_size": 5632})";
    const Model ouro = load_model_from_memory("ouro", config, "never opened");
    CHECK(ouro.spec.loops == 4);
    CHECK(why_no_weights(ouro).value().cause == MissingWeights::Cause::TooLarge);
    CHECK_THAT(why_no_weights(ouro).value().message, Contains("2,667,974,657 parameters") && Contains("1,500,000,000"));

    const Model deep = model_of_config("gpt2", R"("n_layer": 1000000, "n_embd": 2, "n_head": 1)");
    CHECK_THAT(why_no_weights(deep).value().message, Contains("1,000,000 layers"));
    CHECK(why_no_weights(model_of_config("gpt2")).value().cause == MissingWeights::Cause::ConfigOnly);
}

TEST_CASE("A config is custom code when it names none of its family's classes", "[io]") {
    CHECK_THAT(config_refusal("gpt2", R"("architectures": ["GPT2LMHeadCustomModel"])"),
               Contains("GPT2LMHeadCustomModel") && Contains("custom code"));
    CHECK_THAT(config_refusal("llama", R"("architectures": ["MistralForCausalLM"])"), Contains("custom code"));
    CHECK_NOTHROW(model_of_config("llama", R"("architectures": ["LLaMAForCausalLM"])"));
    CHECK_NOTHROW(model_of_config("llama", R"("architectures": [])"));
    CHECK_NOTHROW(model_of_config("ouro", R"("architectures": ["OuroForCausalLM"],
        "auto_map": {"AutoModelForCausalLM": "modeling_ouro.OuroForCausalLM"})"));
}

TEST_CASE("A setting that changes no count never stops costing, and is named as the reason not to run", "[io]") {
    const std::vector<std::array<std::string, 3>> cases{
        {"gpt_neox", R"("rope_scaling": {"type": "linear"})", "rope_scaling.factor is missing"},
        {"gpt_neox", R"("rope_parameters": {"rope_type": "default"}, "rope_scaling": {"rope_type": "dynamic"})",
         "dynamic"},
        {"phi3", R"("rope_scaling": {"type": "yarn", "factor": 4})", R"(rope_scaling.type is "yarn")"},
        {"qwen2", R"("rope_scaling": {"type": "mrope"})", R"(rope_scaling.type is "mrope")"},
        {"qwen2", R"("rope_parameters": {"full_attention": {}})", "each kind of layer"},
        {"llama", R"("hidden_act": "gelu")", R"(hidden_act is "gelu")"},
        {"llama", R"("quantization_config": {"bits": 4})", "quantised"},
        {"falcon", R"("alibi": true)", "ALiBi"},
        {"gpt2", R"("scale_attn_by_inverse_layer_idx": true)", "scale_attn_by_inverse_layer_idx"},
        {"gpt2", R"("activation_function": "quick_gelu")", "quick_gelu"},
        {"gpt_oss", R"("note": 0)", "clamped activation"}};
    for (const auto& [family, keys, message] : cases) {
        CAPTURE(keys);
        const Model model = model_of_config(family, keys);
        CHECK_FALSE(is_runnable(model));
        CHECK_THAT(why_no_weights(model).value().message, Contains(message) && Contains("costing only"));
        CHECK(count_parameters(model.spec) == count_parameters(model_of_config(family).spec));
    }
}

TEST_CASE("The text model inside a multimodal config is costed, and not run", "[io]") {
    const Model inside =
        model_of_config("gemma3", R"("architectures": ["Gemma3ForConditionalGeneration"], "vision_config": {},
        "text_config": {"num_hidden_layers": 7, "sliding_window": 16})");
    CHECK(inside.spec == model_of_config("gemma3_text", R"("num_hidden_layers": 7, "sliding_window": 16)").spec);
    CHECK_THAT(inside.why_cost_only, Contains("only its text model"));
    // Six layers keep 16 tokens, and the sixth of the seven keeps all.
    CHECK(cost_of({inside.spec, {}, 100}).cache_bytes == (6 * 16 + 100) * 2 * 4 * 256 * 2);
    CHECK_THAT(config_refusal("mllama", R"("text_config": {"model_type": "mllama_text_model"})"),
               Contains("text_config.model_type"));
}

TEST_CASE("A setting that changes the maths and is not implemented is refused by name", "[io]") {
    const std::vector<std::array<std::string, 3>> cases{
        {"mixtral", R"("num_hidden_layers": 1, "sliding_window": 4, "layer_types": ["full_attention"])",
         "layer_types[0]"},
        {"gemma3_text", R"("use_bidirectional_attention": true)", "use_bidirectional_attention"},
        {"gemma2", R"("num_hidden_layers": 100000000)", "limit of 4,096"},
        {"mixtral", R"("num_local_experts": 100000000)", "limit of 2,048"},
        {"deepseek_v3", R"("moe_layer_freq": 2)", "moe_layer_freq is 2"},
        {"llama", R"("is_causal": null)", "is_causal is null"},
        {"llama", R"("per_layer_config": {"0": {"intermediate_size": 8}})", "per_layer_config"},
        {"llama", R"("configuration_files": ["config.4.0.0.json"])", "configuration_files"},
        {"llama", R"("sliding_window": 16)", "sliding_window is 16"},
        {"gpt2", R"("attention_chunk_size": 16)", "attention_chunk_size is 16"},
        {"qwen2", R"("kv_sharing_modes": ["reuse"])", "kv_sharing_modes"},
        {"qwen2", R"("num_hidden_layers": 1, "layer_types": ["linear_attention"])", "layer_types[0]"},
        {"phi", R"("num_hidden_layers": 1, "layer_types": ["sliding_attention"])", "layer_types[0]"},
        {"mistral", R"("layer_types": ["sliding_attention"])", "the model has 32 layers"},
        {"gpt_neox", R"("head_dim": 512)", "head_dim is 512"},
        {"falcon", R"("head_dim": 32)", "head_dim is 32"},
        {"falcon", R"("num_ln_in_parallel_attn": 2)", "num_ln_in_parallel_attn is 2"},
        {"falcon", R"("multi_query": false, "num_kv_heads": 1)", "num_kv_heads is 1"},
        {"falcon", R"("new_decoder_architecture": true, "parallel_attn": null)", "parallel_attn is null"},
        {"mistral", R"("layer_types": ["sliding_attention", "full_attention"])", "layer_types"},
        {"llama", R"("partial_rotary_factor": 0.5)", "partial_rotary_factor is 0.5"},
        {"llama", R"("is_causal": false)", "is_causal"},
        {"phi", R"("qk_layernorm": true)", "qk_layernorm"},
        {"phi", R"("head_dim": 6)", "3 of a head's 6"},
        {"gpt2", R"("add_cross_attention": true)", "add_cross_attention"},
        {"ouro", R"("early_exit_threshold": 0.5)", "early_exit_threshold is 0.5"},
        {"bert", R"("hidden_size": 8)", R"(model_type is "bert", but Blockscope reads codegen, cohere)"}};
    for (const auto& [family, keys, message] : cases) CHECK_THAT(config_refusal(family, keys), Contains(message));
}

TEST_CASE("A config that describes no model is refused with the file and the key", "[io]") {
    const std::vector<std::array<std::string, 3>> cases{
        {"gpt2", R"("n_head": 0)", "m/config.json: n_head is 0, but must be at least 1"},
        {"gpt2", R"("n_head": 1.5)", "n_head is 1.5, but must be a whole number"},
        {"gpt2", R"("n_head": "12")", R"(n_head is "12", but must be a whole number)"},
        {"gpt2", R"("n_head": 7)", "768 cannot be split evenly between 7 heads"},
        {"gpt2", R"("n_layer": 18446744073709551615)", "too large"},
        {"gpt2", R"("n_layer": 9223372036854775807)", "m/config.json: These sizes overflow"},
        {"gpt2", R"("layer_norm_epsilon": 1e999)", "not valid JSON"},
        {"gpt2", "\n\n\"n_head\": 12,", "line 3"},
        {"gptj", R"("rotary_dim": 300)", "rotary_dim"},
        {"codegen", R"("n_head": 2)", "four shards"},
        {"llama", R"("num_key_value_heads": 5)", "m/config.json: 32 heads cannot share 5 KV heads"}};
    for (const auto& [family, keys, message] : cases) CHECK_THAT(config_refusal(family, keys), Contains(message));
    CHECK_THAT(refusal_of([] { load_model_from_memory("m", "{}", ""); }), Contains("model_type is missing"));
    CHECK_THAT(refusal_of([] { load_model_from_memory("m", "[1]", ""); }), Contains("must be an object"));
    CHECK_THAT(refusal_of([] { load_model_from_memory("m", " ", ""); }), Contains("is empty"));
}

TEST_CASE("JSON may nest 64 deep and no deeper", "[io]") {
    const auto nested = [](std::size_t lists) { return "\"a\": " + std::string(lists, '[') + std::string(lists, ']'); };
    CHECK_NOTHROW(model_of_config("gpt2", nested(63)));
    CHECK_THAT(config_refusal("gpt2", nested(64)), Contains("nested 65 deep") && Contains("limit of 64"));
    CHECK_NOTHROW(model_of_config("gpt2", R"("a": "\")" + std::string(100, '[') + "\""));
}

TEST_CASE("Each family's fused columns are listed in its own order", "[io]") {
    CHECK(fused_order_text("gpt2", 2, 2) == "q1 q2 k1 k2 v1 v2");
    CHECK(fused_order_text("gpt_neox", 2, 2) == "q1 k1 v1 q2 k2 v2");
    CHECK(fused_order_text("falcon", 3, 1) == "q1 q2 q3 k1 v1");
    CHECK(fused_order_text("falcon", 4, 2) == "q1 q2 k1 v1 q3 q4 k2 v2");
    CHECK(fused_order_text("codegen", 8, 8).starts_with("q1 q2 v1 v2 k1 k2 q3 q4 v3"));
    CHECK(fused_order_text("codegen", 6, 6) == "none");
    CHECK(fused_order_text("llama", 4, 4) == "none");
}

}  // namespace
}  // namespace blockscope
