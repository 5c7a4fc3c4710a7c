#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/formats/file_set.h"
#include "engine/formats/json_value.h"
#include "engine/formats/tokenizer_class.h"

namespace blockscope {

constexpr std::string_view tokenizer_file = "tokenizer.json";
constexpr std::string_view vocab_file = "vocab.json";
constexpr std::string_view merges_file = "merges.txt";
constexpr std::string_view tokenizer_config_file = "tokenizer_config.json";
constexpr std::string_view special_tokens_file = "special_tokens_map.json";
constexpr std::string_view added_tokens_file = "added_tokens.json";

/// An added token as a file describes it. The id that the file states only orders the tokens.
struct TokenEntry {
    std::string text;
    bool normalised = false;
    bool takes_blanks_before = false;
    bool takes_blanks_after = false;
};

/// From a token's text, or from an object with its `content` and flags. A special token is not normalised unless it
/// says so.
TokenEntry token_entry(const JsonValue& token, bool special);

/// What transformers takes from the files beside a tokenizer's tokens and merges.
struct TokenizerConfig {
    TokenizerClass kind = TokenizerClass::Generic;
    bool adds_leading_space = false;
    /// Llama's class then adds that space after each added token too.
    bool is_legacy = false;
    /// The text of `unk_token`.
    std::optional<std::string> unknown;
    /// In the order of their stated ids.
    std::vector<TokenEntry> added;
    /// The special tokens, which are added after those, in this order: `bos_token` to `mask_token`, those under the
    /// model's own names such as `image_token`, and those in a list.
    std::vector<TokenEntry> usual_specials;
    std::vector<TokenEntry> own_specials;
    std::vector<TokenEntry> listed_specials;
    /// Those of them that the class then adds once more, which replaces their flags.
    std::vector<TokenEntry> added_again;
    /// Tokens that stand round every prompt. Where there is a tokenizer.json, its template decides instead.
    std::optional<std::string> opening;
    std::optional<std::string> closing;
};

/// `tokenizer` is the folder's tokenizer.json, if it has one. What is not implemented is refused by its key.
TokenizerConfig read_tokenizer_config(const FileSet& folder, std::string_view family,
                                      const std::optional<JsonValue>& tokenizer);

}  // namespace blockscope
