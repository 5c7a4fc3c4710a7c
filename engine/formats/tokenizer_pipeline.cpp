#include "engine/formats/tokenizer_pipeline.h"

#include <fmt/core.h>

#include <array>

#include "engine/formats/tokenizer_stages.h"
#include "engine/text/spelling.h"

namespace blockscope {
namespace {

// These two are built into the classes that use them.
constexpr std::string_view gpt2_words = R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
constexpr std::string_view qwen2_words =
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

constexpr std::string_view each_digit = R"(\p{N})";

void require_stage_text(const JsonValue& setting, std::string_view implemented) {
    if (setting.text() != implemented) refuse_tokenizer_feature(setting);
}

void require_plain_pattern(const JsonValue& stage, std::string_view implemented) {
    if (!stage.at("pattern").has("String")) refuse_tokenizer_feature(stage.at("pattern"));
    require_stage_text(stage.at("pattern").at("String"), implemented);
}

Normaliser read_normaliser(const JsonValue& stages) {
    Normaliser normaliser;
    for (const JsonValue& stage : stages_of(stages, "normalizers")) {
        const std::string type = stage.at("type").word();
        if (type == "nfc") {
            normaliser.composes = true;
        } else if (type == "prepend" && !normaliser.prepends_mark) {
            require_stage_text(stage.at("prepend"), space_mark);
            normaliser.prepends_mark = true;
        } else if (type == "replace") {
            require_plain_pattern(stage, " ");
            require_stage_text(stage.at("content"), space_mark);
            normaliser.marks_spaces = true;
        } else {
            refuse_tokenizer_feature(stage.at("type"));
        }
    }
    return normaliser;
}

Pattern read_split_pattern(const JsonValue& regex) {
    const std::string expression = regex.text();
    try {
        return Pattern(expression);
    } catch (const InputError& error) {
        regex.refuse(fmt::format("it does not compile: {}.", error.what()));
    }
}

void read_split_stage(const JsonValue& stage, Tokenizer& tokenizer) {
    const JsonValue pattern = stage.at("pattern");
    const bool inverts = stage.flag("invert", false);
    if (!pattern.has("Regex")) {
        // Gemma's cuts at spaces, of which its normaliser has left none.
        if (!tokenizer.normaliser.marks_spaces || !tokenizer.steps.empty()) refuse_tokenizer_feature(pattern);
        require_plain_pattern(stage, " ");
        if (inverts) refuse_tokenizer_feature(stage.at("invert"));
        return;
    }
    const std::string behaviour = stage.word("behavior", "isolated");
    if (behaviour == "isolated") {
        // This keeps matches and gaps alike, so `invert` changes nothing.
        tokenizer.steps.emplace_back(read_split_pattern(pattern.at("Regex")));
    } else if (behaviour == "removed" && inverts) {
        tokenizer.steps.emplace_back(OnlyMatches{read_split_pattern(pattern.at("Regex"))});
    } else {
        refuse_tokenizer_feature(stage.at("behavior"));
    }
}

Pattern read_punctuation_stage(const JsonValue& stage) {
    const std::string behaviour = stage.word("behavior", "isolated");
    if (behaviour != "isolated" && behaviour != "contiguous") refuse_tokenizer_feature(stage.at("behavior"));
    return Pattern(behaviour == "isolated" ? R"([!-/:-@\[-`{-~\p{P}])" : R"([!-/:-@\[-`{-~\p{P}]+)");
}

void read_metaspace_stage(const JsonValue& stage, std::vector<WordStep>& steps) {
    using enum MarkSpaces::Prepend;
    require_stage_text(stage.at("replacement"), space_mark);
    const std::string scheme = stage.word("prepend_scheme", "always");
    if (scheme != "always" && scheme != "first" && scheme != "never")
        refuse_tokenizer_feature(stage.at("prepend_scheme"));
    if (scheme != "never" && !stage.flag("add_prefix_space", true)) {
        stage.at("add_prefix_space").refuse("prepend_scheme must then be \"never\".");
    }
    steps.emplace_back(MarkSpaces{scheme == "always" ? Always : scheme == "first" ? First : Never});
    if (stage.flag("split", true)) steps.emplace_back(Pattern(fmt::format("(?={})", space_mark)));
}

void add_byte_level_steps(std::vector<WordStep>& steps, bool adds_leading_space, bool cuts_words) {
    if (adds_leading_space) steps.emplace_back(LeadingSpace{});
    if (cuts_words) steps.emplace_back(Pattern(gpt2_words));
    steps.emplace_back(SpellBytes{});
}

void read_word_stage(const JsonValue& stage, Tokenizer& tokenizer) {
    std::vector<WordStep>& steps = tokenizer.steps;
    const std::string type = stage.at("type").word();
    if (type == "bytelevel" && !tokenizer.is_byte_level()) {
        add_byte_level_steps(steps, stage.flag("add_prefix_space", true), stage.flag("use_regex", true));
    } else if (type == "metaspace") {
        read_metaspace_stage(stage, steps);
    } else if (type == "split") {
        read_split_stage(stage, tokenizer);
    } else if (type == "digits") {
        steps.emplace_back(Pattern(stage.flag("individual_digits", false) ? each_digit : R"(\p{N}+)"));
    } else if (type == "punctuation") {
        steps.emplace_back(read_punctuation_stage(stage));
    } else {
        refuse_tokenizer_feature(stage.at("type"));
    }
}

/// The one way to decode tokens of characters: marks become spaces, byte tokens bytes, and a first space may go.
void read_decoder(const JsonValue& decoder, Tokenizer& tokenizer) {
    constexpr std::array<std::string_view, 4> order{"replace", "bytefallback", "fuse", "strip"};
    constexpr std::string_view objection =
        "without a ByteLevel pre_tokenizer it must be Replace, ByteFallback, Fuse and perhaps Strip.";
    if (!decoder.is_object()) decoder.refuse(objection);
    const std::vector<JsonValue> stages = stages_of(decoder, "decoders");
    for (std::size_t at = 0; at < stages.size(); ++at) {
        if (at == order.size() || stages[at].at("type").word() != order[at]) stages[at].at("type").refuse(objection);
    }
    if (stages.size() < order.size() - 1) decoder.refuse(objection);
    require_plain_pattern(stages.front(), space_mark);
    require_stage_text(stages.front().at("content"), " ");
    if (stages.size() < order.size()) return;
    const JsonValue& strip = stages.back();
    require_stage_text(strip.at("content"), " ");
    if (!Range{0, 2}.contains(strip.at("start").integer())) refuse_tokenizer_feature(strip.at("start"));
    if (strip.at("stop").integer() != 0) refuse_tokenizer_feature(strip.at("stop"));
    tokenizer.strips_leading_space = strip.at("start").integer() == 1;
}

}  // namespace

Tokenizer written_pipeline(const JsonValue& file) {
    Tokenizer tokenizer;
    const JsonValue model = file.at("model");
    if (model.real("dropout", 0) != 0) refuse_tokenizer_feature(model.at("dropout"));
    tokenizer.prefers_whole_words = model.flag("ignore_merges", false);
    tokenizer.falls_back_on_bytes = model.flag("byte_fallback", false);
    tokenizer.fuses_unknown = model.flag("fuse_unk", false);
    if (file.has("normalizer")) tokenizer.normaliser = read_normaliser(file.at("normalizer"));
    if (file.has("pre_tokenizer")) {
        for (const JsonValue& stage : stages_of(file.at("pre_tokenizer"), "pretokenizers"))
            read_word_stage(stage, tokenizer);
    }
    if (!tokenizer.is_byte_level()) read_decoder(file.at("decoder"), tokenizer);
    return tokenizer;
}

Tokenizer class_pipeline(const TokenizerConfig& config) {
    using enum TokenizerClass;
    Tokenizer tokenizer;
    if (config.kind == Llama || config.kind == Gemma) {
        using enum MarkSpaces::Prepend;
        tokenizer.falls_back_on_bytes = tokenizer.fuses_unknown = true;
        tokenizer.normaliser.marks_spaces = config.kind == Gemma;
        if (config.kind == Gemma) return tokenizer;
        tokenizer.steps.emplace_back(MarkSpaces{!config.adds_leading_space ? Never
                                                : config.is_legacy         ? Always
                                                                           : First});
        tokenizer.strips_leading_space = config.adds_leading_space;
        return tokenizer;
    }
    tokenizer.normaliser.composes = config.kind != Gpt2;
    // These two put the leading space before every part that they cut, not before the text.
    if (config.kind == Qwen2) tokenizer.steps.emplace_back(Pattern(qwen2_words));
    if (config.kind == Cohere) tokenizer.steps.emplace_back(Pattern(each_digit));
    add_byte_level_steps(tokenizer.steps, config.adds_leading_space, config.kind != Qwen2);
    return tokenizer;
}

}  // namespace blockscope
