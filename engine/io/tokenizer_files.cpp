#include "engine/io/tokenizer_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/io/files.h"
#include "engine/io/model_files.h"
#include "engine/text/spelling.h"
#include "engine/text/tokenizer.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

// These two are built into the tokenizers that use them, so vocab.json and merges.txt come without.
constexpr std::string_view gpt2_words = R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
constexpr std::string_view qwen2_words =
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

constexpr std::string_view only_byte_pairs = "Blockscope reads only byte-level BPE tokenizers.";
constexpr std::string_view not_implemented = "Blockscope's tokenizer does not implement that.";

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
    if (behaviour != "isolated") stage.at("behavior").refuse(not_implemented);
    if (type == "punctuation") return Pattern(R"([!-/:-@\[-`{-~\p{P}])");
    if (!stage.at("pattern").has("Regex")) stage.at("pattern").refuse(not_implemented);
    const JsonValue regex = stage.at("pattern").at("Regex");
    const std::string expression = regex.text();
    try {
        return Pattern(expression);
    } catch (const InputError& error) {
        regex.refuse(fmt::format("it does not compile: {}.", error.what()));
    }
}

class TokenizerReader {
public:
    explicit TokenizerReader(Index embedded) : embedded_(embedded) {}

    Tokenizer from_single_file(const JsonValue& file) && {
        const JsonValue model = file.at("model");
        if (model.word("type", "bpe") != "bpe") model.at("type").refuse(only_byte_pairs);
        if (model.flag("byte_fallback", false)) {
            throw InputError(fmt::format("{} is a SentencePiece tokenizer. {}", file.file(), only_byte_pairs));
        }
        for (const std::string_view affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
            if (model.has(affix) && !model.at(affix).text().empty()) model.at(affix).refuse(not_implemented);
        }
        if (model.real("dropout", 0) != 0) model.at("dropout").refuse(not_implemented);
        tokenizer_.prefers_whole_words = model.flag("ignore_merges", false);
        read_word_steps(file);
        if (file.has("normalizer")) read_normaliser(file.at("normalizer"));
        read_ids(model.at("vocab"));
        read_merges(model.at("merges"));
        if (file.has("added_tokens")) {
            for (const JsonValue& token : file.at("added_tokens").items()) read_added(token, token.at("id").whole());
        }
        if (file.has("post_processor")) read_surroundings(file.at("post_processor"));
        return std::move(tokenizer_);
    }

    Tokenizer from_pair_of_files(const fs::path& folder, std::string_view family) && {
        const fs::path config_path = file_in(folder, "tokenizer_config.json");
        const JsonValue config = is_present(config_path) ? read_json_file(config_path) : JsonValue::parse("{}", "");
        choose_style(config, family);
        read_ids(read_json_file(file_in(folder, "vocab.json"), limits::header_bytes));
        read_merge_lines(file_in(folder, "merges.txt"));
        if (config.has("added_tokens_decoder")) {
            const JsonValue tokens = config.at("added_tokens_decoder");
            for (const std::string& id : tokens.keys()) read_added(tokens.at(id), parse_whole(id).value_or(-1));
        } else if (is_present(file_in(folder, "added_tokens.json"))) {
            const JsonValue tokens = read_json_file(file_in(folder, "added_tokens.json"));
            for (const std::string& text : tokens.keys()) add({text, tokens.at(text).whole(), true});
        }
        const auto end_of_text = tokenizer_.ids.find("<|endoftext|>");
        if (end_of_text != tokenizer_.ids.end()) add({end_of_text->first, end_of_text->second});
        if (config.flag("add_bos_token", false)) config.at("add_bos_token").refuse("that needs a tokenizer.json.");
        return std::move(tokenizer_);
    }

private:
    void choose_style(const JsonValue& config, std::string_view family) {
        const std::string style = config.word("tokenizer_class", family == "gpt_neox" ? "gptneox" : family);
        const auto is = [&](std::string_view name) { return style.starts_with(name); };
        if (!is("gpt2") && !is("gptj") && !is("gptneox") && !is("codegen") && !is("phi") && !is("qwen2")) {
            throw InputError(
                "vocab.json and merges.txt do not say how this model cuts words: it needs a tokenizer.json.");
        }
        tokenizer_.composes = is("gptneox") || is("qwen2");
        if (config.flag("add_prefix_space", false)) tokenizer_.steps.emplace_back(LeadingSpace{});
        tokenizer_.steps.emplace_back(Pattern(is("qwen2") ? qwen2_words : gpt2_words));
        tokenizer_.steps.emplace_back(SpellBytes{});
    }

    void read_normaliser(const JsonValue& normaliser) {
        for (const JsonValue& stage : stages_of(normaliser, "normalizers")) {
            if (stage.at("type").word() != "nfc") stage.at("type").refuse(not_implemented);
            tokenizer_.composes = true;
        }
    }

    void read_word_steps(const JsonValue& file) {
        const JsonValue stages = file.at("pre_tokenizer");
        if (!file.has("pre_tokenizer")) stages.refuse(only_byte_pairs);
        Index spellings = 0;
        for (const JsonValue& stage : stages_of(stages, "pretokenizers")) {
            if (stage.at("type").word() != "bytelevel") {
                tokenizer_.steps.emplace_back(splitting_pattern(stage));
                continue;
            }
            if (stage.flag("add_prefix_space", true)) tokenizer_.steps.emplace_back(LeadingSpace{});
            if (stage.flag("use_regex", true)) tokenizer_.steps.emplace_back(Pattern(gpt2_words));
            tokenizer_.steps.emplace_back(SpellBytes{});
            ++spellings;
        }
        if (spellings != 1) stages.refuse(only_byte_pairs);
    }

    Index embedded_id(const JsonValue& id) const {
        if (!Range{0, embedded_}.contains(id.whole())) {
            id.refuse(fmt::format("the model's ids run from 0 to {}.", grouped(embedded_ - 1)));
        }
        return id.whole();
    }

    void set_bytes(Index id, std::string bytes) {
        // A config alone may claim any number of ids.
        constexpr Index most_ids = 1 << 22;
        if (id >= most_ids) throw InputError(fmt::format("Token id {} is over the limit of {}.", id, most_ids - 1));
        if (id >= std::ssize(tokenizer_.bytes)) tokenizer_.bytes.resize(id + 1);
        tokenizer_.bytes[id] = std::move(bytes);
    }

    void read_ids(const JsonValue& ids) {
        for (const std::string& token : ids.keys()) {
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
    void read_merges(const JsonValue& merges) {
        Index rank = 0;
        for (const JsonValue& merge : merges.items()) {
            std::vector<std::string> parts;
            if (merge.is_text()) {
                parts = merge_parts(merge.text());
            } else {
                for (const JsonValue& part : merge.items()) parts.push_back(part.text());
            }
            if (!add_merge(parts, rank++)) merge.refuse("a merge must join two tokens into a third.");
        }
    }

    void read_merge_lines(const fs::path& path) {
        const std::string text = read_text_file(path, limits::header_bytes);
        Index rank = 0;
        for (const std::string_view line : split(text, "\n")) {
            if (line.starts_with("#version") || add_merge(merge_parts(line), rank++)) continue;
            throw InputError(fmt::format("{}, line {}: a merge must join two tokens of vocab.json into a third.",
                                         path.string(), 1 + std::count(text.data(), line.data(), '\n')));
        }
        if (rank == 0) throw InputError(fmt::format("{} holds no merges. Download or copy it again.", path.string()));
    }

    /// A token that the model has no row for, such as padding added after training, is left out.
    void add(const AddedToken& token) {
        const auto same = [&](const AddedToken& other) { return other.text == token.text; };
        if (token.text.empty() || !Range{0, embedded_}.contains(token.id)) return;
        if (std::ranges::any_of(tokenizer_.added, same)) return;
        set_bytes(token.id, token.text);
        tokenizer_.added.push_back(token);
    }

    void read_added(const JsonValue& token, Index id) {
        if (token.flag("single_word", false)) token.at("single_word").refuse(not_implemented);
        add({token.at("content").text(), id, token.flag("normalized", !token.flag("special", false)),
             token.flag("lstrip", false), token.flag("rstrip", false)});
    }

    void read_surroundings(const JsonValue& processor) {
        for (const JsonValue& stage : stages_of(processor, "processors")) {
            // This one only trims offsets.
            if (stage.at("type").word() == "bytelevel") continue;
            if (stage.at("type").word() != "templateprocessing") stage.at("type").refuse(not_implemented);
            std::vector<Index>* side = &tokenizer_.opening;
            for (const JsonValue& item : stage.at("single").items()) {
                if (item.has("Sequence")) {
                    side = &tokenizer_.closing;
                    continue;
                }
                const JsonValue token = stage.at("special_tokens").at(item.at("SpecialToken").at("id").text());
                for (const JsonValue& id : token.at("ids").items()) side->push_back(embedded_id(id));
            }
        }
    }

    Index embedded_;
    Tokenizer tokenizer_;
};

Tokenizer read_tokenizer(const fs::path& folder, std::string_view family, Index embedded) {
    if (const fs::path file = file_in(folder, "tokenizer.json"); is_present(file)) {
        return TokenizerReader(embedded).from_single_file(read_json_file(file, limits::header_bytes));
    }
    if (is_present(file_in(folder, "vocab.json")) || is_present(file_in(folder, "merges.txt"))) {
        return TokenizerReader(embedded).from_pair_of_files(folder, family);
    }
    if (is_present(file_in(folder, "tokenizer.model"))) {
        throw InputError(fmt::format("tokenizer.model is a SentencePiece tokenizer. {}", only_byte_pairs));
    }
    throw InputError("Its folder has no tokenizer.json, and no vocab.json with merges.txt.");
}

}  // namespace

Vocabulary read_vocabulary(const fs::path& folder, std::string_view family, Index embedded) {
    try {
        return {.tokenization = Tokenization::BytePairs,
                .tokenizer = std::make_shared<const Tokenizer>(read_tokenizer(folder, family, embedded))};
    } catch (const InputError& error) {
        return {.why_ids = fmt::format("This model takes token ids, not text. {}", error.what())};
    }
}

}  // namespace blockscope
