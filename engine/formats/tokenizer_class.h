#pragma once

#include <string_view>

#include "engine/formats/json_value.h"

namespace blockscope {

/// The class that AutoTokenizer builds. `Generic` runs tokenizer.json as it is written. The others take only its
/// tokens, merges and template, and cut words in their own way.
enum class TokenizerClass { Generic, Gpt2, GptNeoX, Qwen2, Cohere, Llama, Gemma };

/// `config` is tokenizer_config.json, and `naming` the file whose `tokenizer_class` counts. A class that is not
/// implemented is refused.
TokenizerClass choose_tokenizer_class(const JsonValue& config, const JsonValue& naming, std::string_view family,
                                      bool file_is_byte_level);

/// What the class takes for a key such as `bos_token` that no file mentions. Empty if it has no such token.
std::string_view default_special_token(TokenizerClass kind, std::string_view key);

}  // namespace blockscope
