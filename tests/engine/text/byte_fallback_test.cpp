#include <random>

#include "engine/base/text.h"
#include "engine/text/tokenizer.h"
#include "support/catch.h"
#include "support/scratch_folder.h"
#include "tokenizer_samples.h"

namespace blockscope {
namespace {

Vocabulary vocabulary_from_text(std::string_view file) {
    const ScratchFolder folder;
    folder.write("tokenizer.json", file);
    return read_vocabulary(files_of(folder.path), "llama", roomy_embedding).finish();
}

std::string labels_of_prompt(const Vocabulary& vocabulary, std::string_view prompt) {
    std::vector<std::string> labels;
    for (const Index id : vocabulary.encode(prompt)) labels.push_back(vocabulary.label(id));
    return joined(labels, " ");
}

/// Common scraps, and characters from all of Unicode but for the space mark, which is decoded as a space.
std::string random_prompt(std::mt19937& chance, int parts) {
    const std::vector<std::string> scraps{" ", "  ", "the", " cat", "\n", "\t", "é", "<0x41>", std::string(1, '\0')};
    std::string prompt;
    while (parts-- > 0) {
        const auto code = static_cast<char32_t>(chance() % (chance() % 2 == 0 ? 0x900 : 0x110000));
        const bool is_usable = code != U'▁' && (code < 0xD800 || code > 0xDFFF);
        prompt += is_usable && chance() % 3 == 0 ? to_utf8(code) : scraps[chance() % scraps.size()];
    }
    return prompt;
}

}  // namespace

TEST_CASE("With byte fallback, any text comes back from its tokens", "[tokenizer]") {
    const std::string style = GENERATE("llama2", "mistral", "gemma");
    const Vocabulary vocabulary = sample_vocabulary(style);
    std::mt19937 chance(5);
    for (int trial = 0; trial < 300; ++trial) {
        const std::string prompt = random_prompt(chance, trial % 20);
        CAPTURE(style, prompt);
        // Metaspace adds no mark to a leading space, and the decoder takes that space for the one it would have added.
        const bool loses_space = style == "mistral" && prompt.starts_with(' ');
        REQUIRE(vocabulary.typed_text(vocabulary.encode(prompt)) == prompt.substr(loses_space ? 1 : 0));
    }
}

TEST_CASE("A megabyte that is one word is cut, and comes back", "[tokenizer]") {
    const Vocabulary vocabulary = sample_vocabulary("gemma");
    REQUIRE_FALSE(vocabulary.tokenizer->cuts_words());
    std::string prompt;
    while (prompt.size() < 1 << 20) prompt += "the cat sat on the mat ";
    std::vector<Index> ids;
    for (const Piece& piece : vocabulary.cut(prompt)) ids.push_back(piece.id.value());
    CHECK(ids.size() < prompt.size() * 3 / 4);
    CHECK((vocabulary.typed_text(ids) == prompt));
}

TEST_CASE("Marks are shown as spaces, and byte tokens as what they hold", "[tokenizer]") {
    const Vocabulary vocabulary = sample_vocabulary("llama2");
    CHECK(labels_of_prompt(vocabulary, "€\n") == "<s> ␣ ‹E2› ‹82› ‹AC› ↵");
    const auto& ids = vocabulary.tokenizer->ids;
    // These two characters have tokens of their own, which must not be mistaken for their bytes.
    CHECK(vocabulary.label(ids.at("<0x61>")) == "‹61›");
    CHECK(vocabulary.label(ids.at("<0x20>")) == "‹20›");
    CHECK(vocabulary.label(ids.at("a")) == "a");
}

TEST_CASE("One fault spoils a whole run of byte tokens", "[tokenizer]") {
    const Vocabulary vocabulary = sample_vocabulary("llama2");
    const auto id = [&](const char* token) { return vocabulary.tokenizer->ids.at(token); };
    constexpr Index unused = roomy_embedding - 1;
    CHECK(vocabulary.decode(std::vector{id("<0xC3>"), unused, id("<0xA9>"), id("a")}) == "éa");
    CHECK(vocabulary.decode(std::vector{id("<0x41>"), id("<0xE2>"), id("<0x82>"), id("a")}) == "\uFFFD\uFFFD\uFFFDa");
}

TEST_CASE("A character without a token or bytes is unknown, or else refused", "[tokenizer]") {
    const auto edited = [](std::string_view from, std::string_view to) {
        return vocabulary_from_text(edited_sample("missing-bytes", from, to));
    };
    CHECK(labels_of_prompt(sample_vocabulary("missing-bytes"), "🙂🙂") == "<s> ␣ <unk>");
    CHECK(labels_of_prompt(edited(R"("fuse_unk":true)", R"("fuse_unk":false)"), "🙂🙂") == "<s> ␣ <unk> <unk>");
    CHECK(labels_of_prompt(edited(R"("byte_fallback":true)", R"("byte_fallback":false)"), "€") == "<s> ␣ <unk>");
    const Vocabulary strict = edited(R"("unk_token":"<unk>")", R"("unk_token":null)");
    CHECK_THAT(refusal_of([&] { strict.encode("🙂"); }),
               Catch::Contains("Token 3 of the prompt, 🙂, is a character"));
}

}  // namespace blockscope
