#include "engine/formats/tokenizer_config.h"

#include <algorithm>
#include <array>
#include <map>

#include "engine/base/text.h"
#include "engine/formats/tokenizer_stages.h"

namespace blockscope {
namespace {

constexpr std::array<std::string_view, 7> usual_special_keys{"bos_token", "eos_token", "unk_token", "sep_token",
                                                             "pad_token", "cls_token", "mask_token"};

JsonValue json_or_empty(const FileSet& folder, std::string_view name) {
    return folder.has(name) ? read_json(folder.open(name), limits::header_bytes) : JsonValue::parse("{}", name);
}

bool has_list(const JsonValue& object, std::string_view key) {
    return object.has(key) && object.at(key).is_list();
}

class TokenizerConfigReader {
public:
    TokenizerConfigReader(const FileSet& folder, const std::optional<JsonValue>& tokenizer)
        : folder_(folder),
          tokenizer_(tokenizer),
          config_(json_or_empty(folder, tokenizer_config_file)),
          map_(config_.mentions("added_tokens_decoder") ? JsonValue::parse("{}", "")
                                                        : json_or_empty(folder, special_tokens_file)) {}

    TokenizerConfig read(std::string_view family) && {
        refuse_what_is_not_implemented(family);
        const JsonValue naming = config_.has("tokenizer_class") ? config_ : json_or_empty(folder_, config_file);
        result_.kind =
            choose_tokenizer_class(config_, naming, family, tokenizer_ && byte_level_stages(*tokenizer_) > 0);
        result_.adds_leading_space = flag("add_prefix_space", result_.kind == TokenizerClass::Llama);
        result_.is_legacy = result_.kind == TokenizerClass::Llama && flag("legacy");
        if (const std::optional<TokenEntry> token = usual_special("unk_token")) result_.unknown = token->text;
        for (const std::string_view key : usual_special_keys) {
            if (const std::optional<TokenEntry> token = usual_special(key)) result_.usual_specials.push_back(*token);
        }
        read_own_specials();
        read_listed_specials();
        read_added();
        find_added_again();
        if (!tokenizer_) {
            const std::optional<TokenEntry> first = usual_special("bos_token");
            const std::optional<TokenEntry> last = usual_special("eos_token");
            if (first && flag("add_bos_token")) result_.opening = first->text;
            if (last && flag("add_eos_token")) result_.closing = last->text;
        }
        return std::move(result_);
    }

private:
    const JsonValue& file_with(std::string_view key) const { return map_.mentions(key) ? map_ : config_; }
    bool flag(std::string_view key, bool fallback = false) const { return file_with(key).flag(key, fallback); }

    void refuse_what_is_not_implemented(std::string_view family) const {
        for (const std::string_view key : {"fast_tokenizer_files", "vocab", "merges"}) {
            if (config_.has(key)) refuse_tokenizer_feature(config_.at(key));
        }
        if (has_list(config_, "init_inputs") && !config_.at("init_inputs").items().empty()) {
            refuse_tokenizer_feature(config_.at("init_inputs"));
        }
        if (constexpr std::string_view key = "split_special_tokens"; flag(key)) {
            refuse_tokenizer_feature(file_with(key).at(key));
        }
        if (constexpr std::string_view key = "fix_mistral_regex"; family == "mistral" && flag(key)) {
            refuse_tokenizer_feature(file_with(key).at(key));
        }
    }

    /// A null key takes away the class's default.
    std::optional<TokenEntry> usual_special(std::string_view key) const {
        const JsonValue& file = file_with(key);
        if (file.has(key)) return token_entry(file.at(key), true);
        if (file.mentions(key)) return std::nullopt;
        const TokenizerClass kind = result_.kind;
        if (kind == TokenizerClass::Generic) {
            if (key != "pad_token" || !tokenizer_ || !tokenizer_->has("padding")) return std::nullopt;
            return token_entry(tokenizer_->at("padding").at(key), true);
        }
        const std::string_view text = default_special_token(kind, key);
        return text.empty() ? std::nullopt : std::optional(TokenEntry{std::string(text)});
    }

    void read_own_specials() {
        std::map<std::string, TokenEntry> by_name;
        for (const JsonValue& file : {config_, map_}) {
            for (const std::string& key : file.keys()) {
                const JsonValue value = file.at(key);
                if (key == "extra_special_tokens" && value.is_object()) {
                    for (const std::string& name : value.keys()) by_name[name] = token_entry(value.at(name), true);
                }
                const bool usual = std::ranges::count(usual_special_keys, key) > 0;
                if (key.ends_with("_token") && !usual && (value.is_text() || value.is_object())) {
                    // Here, text in the config overrides the map.
                    const bool is_settled = config_.has(key) && config_.at(key).is_text();
                    by_name[key] = token_entry(is_settled ? config_.at(key) : value, true);
                }
            }
        }
        for (const auto& named : by_name) result_.own_specials.push_back(named.second);
    }

    /// The list has a newer and an older name. The older one counts last, where the newer one gives no list and is not
    /// null. The map's list is added to the config's.
    void read_listed_specials() {
        constexpr std::string_view newer = "extra_special_tokens";
        constexpr std::string_view older = "additional_special_tokens";
        std::vector<TokenEntry>& tokens = result_.listed_specials;
        const auto take = [&](const JsonValue& file, std::string_view key) {
            if (!has_list(file, key)) return;
            for (const JsonValue& token : file.at(key).items()) tokens.push_back(token_entry(token, true));
        };
        const auto has_names = [&](const JsonValue& file) { return file.has(newer) && file.at(newer).is_object(); };
        take(config_, newer);
        const bool renames =
            config_.mentions(older) && tokens.empty() && (!has_names(config_) || config_.at(newer).keys().empty());
        if (renames) take(config_, older);
        bool is_settled = renames || (config_.mentions(newer) && !has_names(config_));
        if (map_.mentions(newer)) {
            if (!has_list(map_, newer)) tokens.clear();
            take(map_, newer);
            is_settled = !has_names(map_);
        }
        if (!is_settled && (map_.mentions(older) || !renames)) take(file_with(older), older);
    }

    void read_added() {
        std::map<Index, TokenEntry> by_id;
        if (config_.mentions("added_tokens_decoder")) {
            const JsonValue tokens = config_.at("added_tokens_decoder");
            for (const std::string& key : tokens.keys()) {
                const std::optional<Index> id = parse_integer(key);
                if (!id) tokens.at(key).refuse("its key must be a token id.");
                const JsonValue token = tokens.at(key);
                const auto is_it = [&](const TokenEntry& special) {
                    return special.text == token.at("content").text();
                };
                by_id[*id] = token_entry(token, std::ranges::any_of(result_.usual_specials, is_it) ||
                                                    std::ranges::any_of(result_.own_specials, is_it));
            }
        } else {
            const JsonValue ids = json_or_empty(folder_, added_tokens_file);
            for (const std::string& text : ids.keys()) {
                if (!by_id.emplace(ids.at(text).integer(), TokenEntry{text, !is_special(text)}).second) {
                    ids.at(text).refuse("another token has that id too.");
                }
            }
            if (tokenizer_ && tokenizer_->has("added_tokens")) {
                for (const JsonValue& token : tokenizer_->at("added_tokens").items())
                    by_id[token.at("id").integer()] = token_entry(token, false);
            }
        }
        for (const auto& numbered : by_id) result_.added.push_back(numbered.second);
    }

    void find_added_again() {
        std::vector<TokenEntry>& tokens = result_.added_again;
        if (result_.kind == TokenizerClass::Qwen2) {
            for (const auto* specials : {&result_.usual_specials, &result_.own_specials, &result_.listed_specials}) {
                for (const TokenEntry& token : *specials) tokens.push_back({token.text});
            }
        } else if (result_.kind == TokenizerClass::Cohere) {
            for (const std::string_view key : usual_special_keys) {
                if (!file_with(key).mentions(key)) tokens.push_back(usual_special(key).value());
            }
            tokens.insert(tokens.end(), result_.listed_specials.begin(), result_.listed_specials.end());
        }
    }

    bool is_special(const std::string& text) const {
        const auto names_it = [&](std::string_view key) {
            return file_with(key).has(key) && token_entry(file_with(key).at(key), true).text == text;
        };
        return std::ranges::any_of(usual_special_keys, names_it) ||
               std::ranges::count(result_.listed_specials, text, &TokenEntry::text) > 0;
    }

    const FileSet& folder_;
    const std::optional<JsonValue>& tokenizer_;
    JsonValue config_;
    /// special_tokens_map.json overrides the config, but is read only if that does not list the added tokens.
    JsonValue map_;
    TokenizerConfig result_;
};

}  // namespace

TokenEntry token_entry(const JsonValue& token, bool special) {
    if (token.is_text()) return {token.text(), !special};
    if (token.flag("single_word", false)) refuse_tokenizer_feature(token.at("single_word"));
    return {token.at("content").text(), token.flag("normalized", !special && !token.flag("special", false)),
            token.flag("lstrip", false), token.flag("rstrip", false)};
}

TokenizerConfig read_tokenizer_config(const FileSet& folder, std::string_view family,
                                      const std::optional<JsonValue>& tokenizer) {
    return TokenizerConfigReader(folder, tokenizer).read(family);
}

}  // namespace blockscope
