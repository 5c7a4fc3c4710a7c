#include "engine/formats/tokenizer_class.h"

#include <map>
#include <string>

#include "engine/formats/tokenizer_stages.h"

namespace blockscope {
namespace {

TokenizerClass family_tokenizer_class(std::string_view family) {
    using enum TokenizerClass;
    if (family == "gpt2" || family == "gptj" || family == "codegen" || family == "phi") return Gpt2;
    if (family == "gpt_neox") return GptNeoX;
    if (family == "qwen2" || family == "qwen3" || family == "qwen3_moe") return Qwen2;
    if (family == "cohere" || family == "cohere2") return Cohere;
    if (family == "gemma2" || family == "gemma3_text") return Gemma;
    return Generic;
}

/// For these families, transformers does not believe the class that the files name.
bool overrides_named_class(std::string_view family) {
    return family == "qwen2" || family == "mistral" || family == "mixtral" || family == "phi3" || family == "olmo2" ||
           family == "stablelm";
}

TokenizerClass named_tokenizer_class(const JsonValue& name) {
    using enum TokenizerClass;
    const std::map<std::string, TokenizerClass> known{{"gpt2tokenizer", Gpt2},        {"codegentokenizer", Gpt2},
                                                      {"gptneoxtokenizer", GptNeoX},  {"qwen2tokenizer", Qwen2},
                                                      {"coheretokenizer", Cohere},    {"llamatokenizer", Llama},
                                                      {"gemmatokenizer", Gemma},      {"pretrainedtokenizer", Generic},
                                                      {"tokenizersbackend", Generic}, {"bloomtokenizer", Generic}};
    std::string word = name.word();
    if (constexpr std::string_view fast = "fast"; word.ends_with(fast)) word.resize(word.size() - fast.size());
    if (!known.contains(word)) refuse_tokenizer_feature(name);
    return known.at(word);
}

using SpecialTokens = std::map<std::string_view, std::string_view>;

SpecialTokens default_special_tokens(TokenizerClass kind) {
    constexpr std::string_view end = "<|endoftext|>";
    switch (kind) {
        case TokenizerClass::Generic: break;
        case TokenizerClass::Gpt2: return {{"unk_token", end}, {"bos_token", end}, {"eos_token", end}};
        case TokenizerClass::GptNeoX:
            return {{"unk_token", end}, {"bos_token", end}, {"eos_token", end}, {"pad_token", "<|padding|>"}};
        case TokenizerClass::Qwen2: return {{"unk_token", end}, {"eos_token", end}, {"pad_token", end}};
        case TokenizerClass::Cohere:
            return {{"unk_token", "<UNK>"},        {"bos_token", "<BOS_TOKEN>"}, {"eos_token", "<|END_OF_TURN_TOKEN|>"},
                    {"pad_token", "<PAD>"},        {"cls_token", "<CLS>"},       {"sep_token", "<SEP>"},
                    {"mask_token", "<MASK_TOKEN>"}};
        case TokenizerClass::Llama: return {{"unk_token", "<unk>"}, {"bos_token", "<s>"}, {"eos_token", "</s>"}};
        case TokenizerClass::Gemma:
            return {{"unk_token", "<unk>"},
                    {"bos_token", "<bos>"},
                    {"eos_token", "<eos>"},
                    {"pad_token", "<pad>"},
                    {"mask_token", "<mask>"}};
    }
    return {};
}

}  // namespace

TokenizerClass choose_tokenizer_class(const JsonValue& config, const JsonValue& naming, std::string_view family,
                                      bool file_is_byte_level) {
    if (config.has("auto_map") && (config.at("auto_map").is_list() || config.at("auto_map").has("AutoTokenizer"))) {
        // Unless it is told to trust that code, transformers builds the named class: Llama's even from a byte-level
        // file.
        if (naming.word("tokenizer_class", "llama").starts_with("llama")) {
            config.at("auto_map").refuse("Blockscope runs no custom code.");
        }
    } else if (!naming.has("tokenizer_class") || overrides_named_class(family)) {
        return family_tokenizer_class(family);
    }
    const TokenizerClass named = named_tokenizer_class(naming.at("tokenizer_class"));
    // DeepSeek's files name Llama's class, which gives way to a byte-level tokenizer.json.
    return named == TokenizerClass::Llama && file_is_byte_level ? TokenizerClass::Generic : named;
}

std::string_view default_special_token(TokenizerClass kind, std::string_view key) {
    return default_special_tokens(kind)[key];
}

}  // namespace blockscope
