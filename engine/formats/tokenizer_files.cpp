#include "engine/formats/tokenizer_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "engine/base/text.h"
#include "engine/formats/tokenizer_config.h"
#include "engine/formats/tokenizer_pipeline.h"
#include "engine/formats/tokenizer_stages.h"
#include "engine/text/plain_text.h"
#include "engine/text/prompt_part.h"
#include "engine/text/spelling.h"
#include "engine/text/tokenizer.h"

namespace blockscope {
namespace {

void require_byte_pairs(const JsonValue& model) {
    if (model.word("type", "bpe") != "bpe") model.at("type").refuse("Blockscope reads only BPE tokenizers.");
    for (const std::string_view affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
        if (model.has(affix) && !model.at(affix).text().empty()) refuse_tokenizer_feature(model.at(affix));
    }
}

constexpr int entries_between_pauses = 1024;

class TokenizerReader {
public:
    TokenizerReader(TokenizerConfig config, Index embedded) : config_(std::move(config)), embedded_(embedded) {}

    Steps<Tokenizer> from_single_file(const JsonValue& file) {
        const bool as_written = config_.kind == TokenizerClass::Generic;
        if (as_written) {
            tokenizer_ = written_pipeline(file);
        } else {
            use_class_pipeline(file);
        }
        const JsonValue model = file.at("model");
        const JsonValue ids = model.at("vocab");
        co_await read_ids(ids);
        const JsonValue merges = model.at("merges");
        co_await read_merges(merges);
        find_unknown_token(model);
        if (as_written && file.has("added_tokens")) {
            for (const JsonValue& token : file.at("added_tokens").items()) add(token_entry(token, false));
        }
        add_configured_tokens();
        store_added_tokens();
        // GPT-NeoX's class replaces the template with an empty one.
        if (file.has("post_processor") && config_.kind != TokenizerClass::GptNeoX)
            read_surroundings(file.at("post_processor"));
        co_return std::move(tokenizer_);
    }

    Steps<Tokenizer> from_pair_of_files(const FileSet& folder) {
        if (config_.kind != TokenizerClass::Generic) tokenizer_ = class_pipeline(config_);
        if (!tokenizer_.is_byte_level()) {
            throw InputError(
                "vocab.json and merges.txt do not say how this model cuts words: it needs a tokenizer.json.");
        }
        const JsonValue ids = read_json(folder.open(vocab_file), limits::header_bytes);
        co_await read_ids(ids);
        const ByteSource merges = folder.open(merges_file);
        co_await read_merge_lines(merges);
        add_configured_tokens();
        store_added_tokens();
        if (config_.opening) tokenizer_.opening = {surrounding_id(*config_.opening)};
        if (config_.closing) tokenizer_.closing = {surrounding_id(*config_.closing)};
        co_return std::move(tokenizer_);
    }

private:
    /// A class that spells bytes would make nonsense of tokens of characters, and the other way round.
    void use_class_pipeline(const JsonValue& file) {
        tokenizer_ = class_pipeline(config_);
        if (byte_level_stages(file) != (tokenizer_.is_byte_level() ? 1 : 0)) {
            file.at("pre_tokenizer")
                .refuse(fmt::format("this model's tokenizer_class is {}byte-level.",
                                    tokenizer_.is_byte_level() ? "" : "not "));
        }
    }

    /// Of the classes, only Gemma's gives its merges a token for what is unknown.
    void find_unknown_token(const JsonValue& model) {
        std::optional<std::string> text;
        if (config_.kind == TokenizerClass::Gemma) text = config_.unknown;
        if (config_.kind == TokenizerClass::Generic && model.has("unk_token")) text = model.at("unk_token").text();
        if (text && tokenizer_.ids.contains(*text)) tokenizer_.unknown = tokenizer_.ids.at(*text);
    }

    Index embedded_id(const JsonValue& id) const {
        if (!Range{0, embedded_}.contains(id.integer())) {
            id.refuse(fmt::format("the model's ids run from 0 to {}.", grouped(embedded_ - 1)));
        }
        return id.integer();
    }

    void set_bytes(Index id, std::string bytes) {
        // A config alone may claim any number of ids.
        constexpr Index max_ids = 1 << 22;
        if (id >= max_ids) throw InputError(fmt::format("Token id {} is over the limit of {}.", id, max_ids - 1));
        if (id >= std::ssize(tokenizer_.bytes)) tokenizer_.bytes.resize(id + 1);
        tokenizer_.bytes[id] = std::move(bytes);
    }

    /// For a tokenizer of characters, whose added tokens are decoded like the rest.
    void set_characters(Index id, std::string_view token) {
        if (const std::optional<char> byte = byte_of_token(token)) {
            set_bytes(id, {*byte});
            tokenizer_.byte_tokens.insert(id);
        } else {
            set_bytes(id, without_space_marks(token));
            tokenizer_.byte_tokens.erase(id);
        }
    }

    Steps<> read_ids(const JsonValue& ids) {
        const bool is_byte_level = tokenizer_.is_byte_level();
        for (const std::string& token : ids.keys()) {
            if (tokenizer_.ids.size() % entries_between_pauses == 0) co_await Pause();
            const Index id = embedded_id(ids.at(token));
            tokenizer_.ids.emplace(token, id);
            if (is_byte_level) {
                set_bytes(id, spelt_bytes(token));
            } else {
                set_characters(id, token);
            }
        }
        if (tokenizer_.ids.empty()) ids.refuse("a tokenizer needs tokens.");
    }

    /// False unless there are two parts, and both they and their union are tokens.
    bool add_merge(const std::vector<std::string>& parts, Index rank) {
        if (parts.size() != 2) return false;
        const auto& ids = tokenizer_.ids;
        const auto left = ids.find(parts[0]);
        const auto right = ids.find(parts[1]);
        const auto both = ids.find(parts[0] + parts[1]);
        if (left == ids.end() || right == ids.end() || both == ids.end()) return false;
        tokenizer_.merges[{left->second, right->second}] = {rank, both->second};
        return true;
    }

    /// Nothing is trimmed: some of Llama 2's tokens end in a carriage return.
    static std::vector<std::string> merge_parts(std::string_view line) {
        const std::size_t space = line.find(' ');
        if (space == std::string_view::npos) return {};
        return {std::string(line.substr(0, space)), std::string(line.substr(space + 1))};
    }

    /// Older files have "a b" where newer ones have ["a", "b"].
    Steps<> read_merges(const JsonValue& merges) {
        Index rank = 0;
        for (const JsonValue& merge : merges.items()) {
            if (rank % entries_between_pauses == 0) co_await Pause();
            std::vector<std::string> parts;
            if (merge.is_text()) {
                parts = merge_parts(merge.text());
            } else {
                for (const JsonValue& part : merge.items()) parts.push_back(part.text());
            }
            if (!add_merge(parts, rank++)) merge.refuse("a merge must join two tokens into a third.");
        }
    }

    Steps<> read_merge_lines(const ByteSource& file) {
        const std::string text = read_text(file, limits::header_bytes);
        Index rank = 0;
        for (const std::string_view line : split(text, "\n")) {
            if (rank % entries_between_pauses == 0) co_await Pause();
            if (line.starts_with("#version") || add_merge(merge_parts(line), rank++)) continue;
            throw InputError(fmt::format("{}, line {}: a merge must join two tokens of vocab.json into a third.",
                                         file.name, 1 + std::count(text.data(), line.data(), '\n')));
        }
        if (rank == 0) throw InputError(fmt::format("{} holds no merges. Download or copy it again.", file.name));
    }

    /// Like tokenizers, this keeps a token's id if it has one and else gives it the next, whatever id its file states.
    /// A token that is added again takes its new flags.
    void add(const TokenEntry& token) {
        if (token.text.empty()) return;
        const auto [entry, is_new] = added_.try_emplace(token.text);
        auto& [id, flags] = entry->second;
        flags = token;
        if (!is_new) return;
        const auto known = tokenizer_.ids.find(token.text);
        id = known != tokenizer_.ids.end() ? known->second : std::ssize(tokenizer_.ids) + new_ids_++;
    }

    /// A file's order of keys is not kept here, and it would decide the ids of two new tokens.
    void refuse_unnumbered_specials() const {
        std::set<std::string> texts;
        for (const TokenEntry& token : config_.own_specials) {
            if (!added_.contains(token.text) && !tokenizer_.ids.contains(token.text)) texts.insert(token.text);
        }
        if (texts.size() < 2) return;
        throw InputError(fmt::format("The special tokens {} have no ids. List them in {}, under added_tokens_decoder.",
                                     listed({texts.begin(), texts.end()}, "and"), tokenizer_config_file));
    }

    void add_configured_tokens() {
        for (const TokenEntry& token : config_.added) add(token);
        refuse_unnumbered_specials();
        const auto numbered = added_;
        for (const auto* specials : {&config_.usual_specials, &config_.own_specials, &config_.listed_specials}) {
            for (const TokenEntry& token : *specials) {
                if (!numbered.contains(token.text)) add(token);
            }
        }
        for (const TokenEntry& token : config_.added_again) add(token);
    }

    void store_added_tokens() {
        for (const auto& entry : added_) {
            const auto& [id, token] = entry.second;
            // A token that the model has no row for, such as padding added after training, is left out.
            if (id >= embedded_) continue;
            const std::string text =
                token.normalised ? tokenizer_.normaliser.applied_to(PromptPart::whole(token.text)).text : token.text;
            if (tokenizer_.is_byte_level()) {
                set_bytes(id, text);
            } else {
                set_characters(id, text);
            }
            tokenizer_.added.push_back(
                {text, id, token.normalised, token.takes_blanks_before, token.takes_blanks_after});
        }
        std::ranges::sort(tokenizer_.added, {},
                          [](const AddedToken& token) { return std::tie(token.normalised, token.text, token.id); });
    }

    Index surrounding_id(const std::string& text) const {
        const auto found = added_.find(text);
        if (found != added_.end() && found->second.first < embedded_) return found->second.first;
        throw InputError(fmt::format("{} puts {} round every prompt, but the model has no such token.",
                                     tokenizer_config_file, text));
    }

    void read_surroundings(const JsonValue& processor) {
        Index templates = 0;
        for (const JsonValue& stage : stages_of(processor, "processors")) {
            // This one only trims offsets.
            if (stage.at("type").word() == "bytelevel") continue;
            if (stage.at("type").word() != "templateprocessing" || ++templates > 1)
                refuse_tokenizer_feature(stage.at("type"));
            Index prompts = 0;
            for (const JsonValue& item : stage.at("single").items()) {
                if (item.has("Sequence")) {
                    ++prompts;
                    continue;
                }
                const JsonValue token = stage.at("special_tokens").at(item.at("SpecialToken").at("id").text());
                for (const JsonValue& id : token.at("ids").items())
                    (prompts == 0 ? tokenizer_.opening : tokenizer_.closing).push_back(embedded_id(id));
            }
            if (prompts != 1) stage.at("single").refuse("a template must hold the prompt once.");
        }
    }

    TokenizerConfig config_;
    Index embedded_;
    Tokenizer tokenizer_;
    /// By text, each with its id.
    std::map<std::string, std::pair<Index, TokenEntry>> added_;
    Index new_ids_ = 0;
};

Steps<Tokenizer> read_tokenizer(const FileSet& folder, std::string_view family, Index embedded) {
    if (folder.has(tokenizer_file)) {
        const JsonValue file = read_json(folder.open(tokenizer_file), limits::header_bytes);
        require_byte_pairs(file.at("model"));
        TokenizerReader reader(read_tokenizer_config(folder, family, file), embedded);
        co_return co_await reader.from_single_file(file);
    }
    if (folder.has("tokenizer.model")) {
        throw InputError("Blockscope does not read SentencePiece's tokenizer.model: it needs a tokenizer.json.");
    }
    if (folder.has(vocab_file) || folder.has(merges_file)) {
        TokenizerReader reader(read_tokenizer_config(folder, family, std::nullopt), embedded);
        co_return co_await reader.from_pair_of_files(folder);
    }
    throw InputError("Its folder has no tokenizer.json, and no vocab.json with merges.txt.");
}

}  // namespace

Steps<Vocabulary> read_vocabulary(const FileSet& folder, std::string_view family, Index embedded) {
    Vocabulary vocabulary;
    co_await Pause();
    try {
        Tokenizer tokenizer = co_await read_tokenizer(folder, family, embedded);
        vocabulary = {.tokenization = Tokenization::BytePairs,
                      .tokenizer = std::make_shared<const Tokenizer>(std::move(tokenizer))};
    } catch (const InputError& error) {
        vocabulary = {.why_ids = fmt::format("This model takes token ids, not text. {}", error.what())};
    }
    co_return vocabulary;
}

}  // namespace blockscope
