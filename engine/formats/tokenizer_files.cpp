#include "engine/formats/tokenizer_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/formats/tokenizer_config.h"
#include "engine/text/plain_text.h"
#include "engine/text/prompt_part.h"
#include "engine/text/spelling.h"
#include "engine/text/tokenizer.h"

namespace blockscope {
namespace {

// These two are built into the classes that use them.
constexpr std::string_view gpt2_words = R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
constexpr std::string_view qwen2_words =
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

constexpr std::string_view only_byte_pairs = "Blockscope reads only byte-level BPE tokenizers.";

/// The members of a "Sequence", however nested, or the one stage that is not a sequence.
std::vector<JsonValue> stages_of(const JsonValue& stage, std::string_view list) {
    if (stage.word("type", "") != "sequence") return {stage};
    std::vector<JsonValue> stages;
    for (const JsonValue& member : stage.at(list).items()) {
        for (const JsonValue& inner : stages_of(member, list)) stages.push_back(inner);
    }
    return stages;
}

Pattern splitting_pattern(const JsonValue& stage) {
    const std::string type = stage.at("type").word();
    if (type == "digits") return Pattern(stage.flag("individual_digits", false) ? R"(\p{N})" : R"(\p{N}+)");
    if (type != "split" && type != "punctuation") stage.at("type").refuse(only_byte_pairs);
    const std::string behaviour = stage.word("behavior", "isolated");
    if (type == "punctuation" && behaviour == "contiguous") return Pattern(R"([!-/:-@\[-`{-~\p{P}]+)");
    // "Isolated" keeps matches and gaps alike, so `invert` changes nothing.
    if (behaviour != "isolated") refuse_tokenizer_feature(stage.at("behavior"));
    if (type == "punctuation") return Pattern(R"([!-/:-@\[-`{-~\p{P}])");
    if (!stage.at("pattern").has("Regex")) refuse_tokenizer_feature(stage.at("pattern"));
    const JsonValue regex = stage.at("pattern").at("Regex");
    const std::string expression = regex.text();
    try {
        return Pattern(expression);
    } catch (const InputError& error) {
        regex.refuse(fmt::format("it does not compile: {}.", error.what()));
    }
}

void require_byte_pairs(const JsonValue& file) {
    const JsonValue model = file.at("model");
    if (model.word("type", "bpe") != "bpe") model.at("type").refuse(only_byte_pairs);
    if (model.flag("byte_fallback", false)) {
        throw InputError(fmt::format("{} is a SentencePiece tokenizer. {}", file.file(), only_byte_pairs));
    }
    for (const std::string_view affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
        if (model.has(affix) && !model.at(affix).text().empty()) refuse_tokenizer_feature(model.at(affix));
    }
    const JsonValue stages = file.at("pre_tokenizer");
    const auto spells_bytes = [](const JsonValue& stage) { return stage.at("type").word() == "bytelevel"; };
    if (!file.has("pre_tokenizer") || std::ranges::count_if(stages_of(stages, "pretokenizers"), spells_bytes) != 1) {
        stages.refuse(only_byte_pairs);
    }
}

constexpr int entries_between_pauses = 1024;

class TokenizerReader {
public:
    TokenizerReader(TokenizerConfig config, Index embedded) : config_(std::move(config)), embedded_(embedded) {}

    Steps<Tokenizer> from_single_file(const JsonValue& file) {
        const JsonValue model = file.at("model");
        const JsonValue ids = model.at("vocab");
        co_await read_ids(ids);
        const JsonValue merges = model.at("merges");
        co_await read_merges(merges);
        if (config_.kind == TokenizerClass::Generic) {
            read_pipeline(file);
        } else {
            use_class_pipeline();
        }
        add_configured_tokens();
        // GPT-NeoX's class replaces the template with an empty one.
        if (file.has("post_processor") && config_.kind != TokenizerClass::GptNeoX)
            read_surroundings(file.at("post_processor"));
        co_return std::move(tokenizer_);
    }

    Steps<Tokenizer> from_pair_of_files(const FileSet& folder) {
        if (config_.kind == TokenizerClass::Generic) {
            throw InputError(
                "vocab.json and merges.txt do not say how this model cuts words: it needs a tokenizer.json.");
        }
        const JsonValue ids = read_json(folder.open(vocab_file), limits::header_bytes);
        co_await read_ids(ids);
        const ByteSource merges = folder.open(merges_file);
        co_await read_merge_lines(merges);
        use_class_pipeline();
        add_configured_tokens();
        if (config_.opening) tokenizer_.opening = {surrounding_id(*config_.opening)};
        if (config_.closing) tokenizer_.closing = {surrounding_id(*config_.closing)};
        co_return std::move(tokenizer_);
    }

private:
    void use_class_pipeline() {
        const bool qwen2 = config_.kind == TokenizerClass::Qwen2;
        tokenizer_.composes = config_.kind != TokenizerClass::Gpt2;
        // Qwen2's class puts the space before every word, not before the text.
        if (qwen2) tokenizer_.steps.emplace_back(Pattern(qwen2_words));
        if (config_.adds_leading_space) tokenizer_.steps.emplace_back(LeadingSpace{});
        if (!qwen2) tokenizer_.steps.emplace_back(Pattern(gpt2_words));
        tokenizer_.steps.emplace_back(SpellBytes{});
    }

    void read_pipeline(const JsonValue& file) {
        const JsonValue model = file.at("model");
        if (model.real("dropout", 0) != 0) refuse_tokenizer_feature(model.at("dropout"));
        tokenizer_.prefers_whole_words = model.flag("ignore_merges", false);
        if (file.has("normalizer")) read_normaliser(file.at("normalizer"));
        read_word_steps(file.at("pre_tokenizer"));
        if (!file.has("added_tokens")) return;
        for (const JsonValue& token : file.at("added_tokens").items()) add(token_entry(token, false));
    }

    void read_normaliser(const JsonValue& normaliser) {
        for (const JsonValue& stage : stages_of(normaliser, "normalizers")) {
            if (stage.at("type").word() != "nfc") refuse_tokenizer_feature(stage.at("type"));
            tokenizer_.composes = true;
        }
    }

    void read_word_steps(const JsonValue& stages) {
        for (const JsonValue& stage : stages_of(stages, "pretokenizers")) {
            if (stage.at("type").word() != "bytelevel") {
                tokenizer_.steps.emplace_back(splitting_pattern(stage));
                continue;
            }
            if (stage.flag("add_prefix_space", true)) tokenizer_.steps.emplace_back(LeadingSpace{});
            if (stage.flag("use_regex", true)) tokenizer_.steps.emplace_back(Pattern(gpt2_words));
            tokenizer_.steps.emplace_back(SpellBytes{});
        }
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

    Steps<> read_ids(const JsonValue& ids) {
        for (const std::string& token : ids.keys()) {
            if (tokenizer_.ids.size() % entries_between_pauses == 0) co_await Pause();
            const Index id = embedded_id(ids.at(token));
            tokenizer_.ids.emplace(token, id);
            set_bytes(id, spelt_bytes(token));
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

    static std::vector<std::string> merge_parts(std::string_view line) {
        const std::vector<std::string_view> parts = split(line, " ");
        return {parts.begin(), parts.end()};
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
                // Qwen2's class adds each of them again, without its flags.
                if (config_.kind == TokenizerClass::Qwen2) add({token.text});
            }
        }
        for (const auto& entry : added_) {
            const auto& [id, token] = entry.second;
            // A token that the model has no row for, such as padding added after training, is left out.
            if (id >= embedded_) continue;
            const std::string text =
                token.normalised && tokenizer_.composes ? PromptPart::whole(token.text).composed().text : token.text;
            set_bytes(id, text);
            tokenizer_.added.push_back(
                {text, id, token.normalised, token.takes_blanks_before, token.takes_blanks_after});
        }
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
        require_byte_pairs(file);
        TokenizerReader reader(read_tokenizer_config(folder, family, file), embedded);
        co_return co_await reader.from_single_file(file);
    }
    if (folder.has("tokenizer.model")) {
        throw InputError(fmt::format("tokenizer.model is a SentencePiece tokenizer. {}", only_byte_pairs));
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
