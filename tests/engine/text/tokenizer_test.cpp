#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <utility>

#include "app/model_files/model_files.h"
#include "app/model_files/model_folder.h"
#include "engine/base/text.h"
#include "engine/formats/tokenizer_files.h"
#include "engine/text/spelling.h"
#include "engine/text/tokenizer.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/scratch_folder.h"
#include "tokenizer_samples.h"

namespace blockscope {
namespace {

using Catch::Contains;

void check_against_library(const Vocabulary& vocabulary, std::string_view style) {
    REQUIRE(vocabulary.why_ids.empty());
    const auto cases = JsonValue::parse(read_text_file(tokenizer_sample(style) / "expected.json"), style).items();
    REQUIRE(cases.size() > 40);
    for (const JsonValue& expected : cases) {
        const std::string text = expected.at("text").text();
        CAPTURE(style, text);
        std::vector<Index> ids;
        for (const JsonValue& id : expected.at("ids").items()) ids.push_back(id.integer());
        CHECK(vocabulary.encode(text) == ids);
        CHECK(vocabulary.decode(ids) == expected.at("decoded").text());
    }
}

/// Ids 0 to 5, with no token for most bytes.
constexpr std::string_view six_tokens = R"({"a":0,"b":1,"Ġ":2,"ab":3,"Ġab":4,"Ab":5})";

}  // namespace

TEST_CASE(
    "Merges made one at a time lead from bytes or characters to the tokens, each joining the pair that it names") {
    const Vocabulary vocabulary =
        sample_vocabulary(GENERATE("gpt2", "gpt_neox", "leading-space", "llama2", "mistral", "gemma"));
    const std::string text = "the other thing, and then the café";
    MergeLog all;
    const std::vector<Piece> tokens = vocabulary.tokenizer->cut(text, all);
    REQUIRE(all.made.size() > 5);
    MergeLog none{0};
    std::vector<Index> ids;
    for (const Piece& piece : vocabulary.tokenizer->cut(text, none)) ids.push_back(piece.id.value());
    for (const Index id : std::span(ids).subspan(vocabulary.tokenizer->opening.size())) {
        const std::string& bytes = vocabulary.tokenizer->bytes[id];
        CHECK((bytes.size() == 1 || (!vocabulary.tokenizer->is_byte_level() && bytes == "é")));
    }
    for (Index count = 1; count <= std::ssize(all.made); ++count) {
        MergeLog some{count};
        const std::vector<Piece> pieces = vocabulary.tokenizer->cut(text, some);
        const MergeLog::Entry& last = some.made.back();
        const auto at = std::ranges::mismatch(ids, pieces, {}, {}, &Piece::id).in1 - ids.begin();
        CHECK(std::vector{ids.at(at), ids.at(at + 1)} == std::vector{last.left, last.right});
        CHECK(pieces.at(at).bytes == last.bytes);
        ids.erase(ids.begin() + at);
        ids[at] = last.merge.id;
    }
    CHECK(ids == vocabulary.encode(text));
    CHECK(tokens.size() == ids.size());
}

TEST_CASE("Each style of tokenizer.json cuts text as the tokenizers library does", "[tokenizer]") {
    for (const char* style : {"gpt2", "gpt_neox", "smollm2", "qwen2", "llama3", "falcon", "leading-space", "olmo2",
                              "deepseek_v3", "llama2", "mistral", "gemma", "missing-bytes"}) {
        check_against_library(sample_vocabulary(style), style);
    }
}

TEST_CASE("vocab.json with merges.txt does the same, also as Windows saves them", "[tokenizer]") {
    for (const char* style : {"gpt2", "qwen2"}) {
        const ScratchFolder folder;
        folder.write("vocab.json", "\uFEFF" + read_text_file(tokenizer_sample(style) / "vocab.json"));
        const std::string merges = read_text_file(tokenizer_sample(style) / "merges.txt");
        std::string windows = "\uFEFF";
        for (const std::string_view line : split(merges, "\n")) windows += std::string(line) + "\r\n";
        folder.write("merges.txt", windows);
        check_against_library(read_vocabulary(files_of(folder.path), style, roomy_embedding).finish(), style);
    }
}

TEST_CASE("Whatever files stand beside a tokenizer, text is cut as AutoTokenizer cuts it", "[tokenizer]") {
    using nlohmann::json;
    const json all = json::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/tokenizer_variants.json"));
    REQUIRE(all.at("variants").size() > 60);
    for (const json& variant : all.at("variants")) {
        INFO(variant.at("name") << " in " << variant.at("family"));
        const ScratchFolder folder;
        std::filesystem::copy(tokenizer_sample(variant.at("style").get<std::string>()), folder.path);
        for (const auto& file : variant.at("files").items()) {
            json content = file.key() == "tokenizer.json" ? json::parse(folder.read(file.key())) : json::object();
            std::filesystem::remove(folder.path / file.key());
            if (file.value().is_null()) continue;
            content.update(file.value());
            folder.write(file.key(), content.dump());
        }
        const Vocabulary vocabulary =
            read_vocabulary(files_of(folder.path), variant.at("family").get<std::string>(), roomy_embedding).finish();
        REQUIRE(vocabulary.why_ids == "");
        for (std::size_t number = 0; number < all.at("texts").size(); ++number) {
            const std::string text = all.at("texts").at(number);
            CHECK(vocabulary.encode(text) == variant.at("ids").at(number).get<std::vector<Index>>());
            Index end = 0;
            for (const Piece& piece : vocabulary.cut(text))
                REQUIRE(piece.bytes.first == std::exchange(end, piece.bytes.end()));
            CHECK(end == std::ssize(text));
        }
        CHECK(vocabulary.decode(variant.at("ids").back().get<std::vector<Index>>()) ==
              variant.at("decoded").get<std::string>());
    }
}

TEST_CASE("Pieces cover any bytes in order, and labels are valid UTF-8", "[tokenizer]") {
    const std::vector<std::string> scraps{
        " ", "  ", "e", "\u0301", "\xFF", "\xE2\x82", "7", "🙂", "\n", "<|endoftext|>", std::string(1, '\0')};
    std::mt19937 chance(3);
    for (const char* style : {"gpt2", "gpt_neox", "llama3", "falcon", "leading-space", "olmo2", "llama2", "mistral",
                              "gemma", "missing-bytes"}) {
        const Vocabulary vocabulary = sample_vocabulary(style);
        for (int trial = 0; trial < 100; ++trial) {
            std::string prompt;
            for (int count = 0; count < 8; ++count) prompt += scraps[chance() % scraps.size()];
            Index end = 0;
            for (const Piece& piece : vocabulary.cut(prompt)) {
                REQUIRE(piece.bytes.first == end);
                end = piece.bytes.end();
                const std::string label = vocabulary.label(piece.id.value());
                REQUIRE(label == valid_utf8(label));
                REQUIRE(label.find_first_of(" \n", 0) >= label.find("‹"));
            }
            REQUIRE(end == std::ssize(prompt));
        }
    }
}

TEST_CASE("A pattern that keeps only its matches drops the rest", "[tokenizer]") {
    const ScratchFolder folder;
    folder.write("tokenizer.json", edited_sample("olmo2", R"(|\\p{N}{1,3}|)", "|"));
    const Vocabulary vocabulary = read_vocabulary(files_of(folder.path), "olmo2", roomy_embedding).finish();
    CHECK(vocabulary.decode(vocabulary.encode("1a23 cat4")) == "a cat");
}

TEST_CASE("The typed text of some ids leaves out only the tokens that would be put round it", "[tokenizer]") {
    const ScratchFolder folder;
    for (const char* file : {"vocab.json", "merges.txt"})
        std::filesystem::copy(tokenizer_sample("gpt2") / file, folder.path);
    folder.write("tokenizer_config.json", R"({"add_bos_token": true, "add_eos_token": true})");
    const Vocabulary vocabulary = read_vocabulary(files_of(folder.path), "gpt2", roomy_embedding).finish();
    for (const char* prompt : {"", "the cat", "<|endoftext|>a<|endoftext|>"})
        CHECK(vocabulary.typed_text(vocabulary.encode(prompt)) == prompt);
    CHECK(vocabulary.typed_text(sample_vocabulary("gpt2").encode("the cat")) == "the cat");
    CHECK(vocabulary.typed_text({}).empty());
}

TEST_CASE("Blanks and parts of characters are shown", "[tokenizer]") {
    CHECK(visible_bytes(" é\n\t\u00A0") == "␣é↵⇥‹U+00A0›");
    CHECK(visible_bytes(" \xE2\x82") == "␣‹E2 82›");
    CHECK(valid_utf8("a\xF0\x9F\x99 \x82") == "a\uFFFD \uFFFD");
}

TEST_CASE("A checkpoint's folder brings its tokenizer, which may be smaller than the embedding", "[tokenizer]") {
    const ScratchFolder folder;
    std::filesystem::copy(reference_checkpoint("gpt2"), folder.path);
    CHECK_THAT(load_model(folder.path).finish().vocabulary.why_ids, Contains("no tokenizer.json"));

    folder.write("vocab.json", six_tokens);
    folder.write("merges.txt", "");
    CHECK_THAT(load_model(folder.path).finish().vocabulary.why_ids, Contains("holds no merges"));
    folder.write("merges.txt", "a b\n\nb a\n");
    CHECK_THAT(load_model(folder.path).finish().vocabulary.why_ids, Contains("merges.txt, line 3"));

    folder.write("merges.txt", "#version: 0.2\na b\nĠ ab\n");
    const Model model = load_model(folder.path).finish();
    const Vocabulary& vocabulary = model.vocabulary;
    CHECK(vocabulary.encode("ab abb") == std::vector<Index>{3, 4, 1});
    CHECK(vocabulary.label(4) == "␣ab");
    CHECK(vocabulary.label(20) == "‹unused 20›");
    CHECK(vocabulary.decode(std::vector<Index>{3, 20, 4}) == "ab ab");
    CHECK_THAT(refusal_of([&] { vocabulary.encode("abz"); }), Contains("Token 2 of the prompt, z,"));
    CHECK_THAT(refusal_of([&] { vocabulary.encode("ab\xE9"); }), Contains("not in UTF-8"));

    SECTION("search") {
        CHECK(vocabulary.search("Ab", 32, 9) == std::vector<Index>{5, 3, 4});
        CHECK(vocabulary.search("b", 32, 2) == std::vector<Index>{1, 3});
        CHECK(vocabulary.search("␣a", 32, 9) == std::vector<Index>{4});
        CHECK(vocabulary.search("20", 32, 9) == std::vector<Index>{20});
        CHECK(vocabulary.search("32", 32, 9).empty());
        CHECK(vocabulary.search("", 32, 9).empty());
        CHECK(Vocabulary{Tokenization::Words, {"1", "x", "10"}}.search("1", 3, 9) == std::vector<Index>{1, 0, 2});
    }
    SECTION("saved in our own format, it takes ids") {
        save_model(model, folder.path / "saved");
        CHECK(load_model(folder.path / "saved").finish().vocabulary == Vocabulary{});
    }
}

TEST_CASE("Any other tokenizer gives ids and a reason", "[tokenizer]") {
    const auto [file, content, reason] = GENERATE(table<std::string, std::string, std::string>({
        {"tokenizer.model", "x", "SentencePiece"},
        {"tokenizer.json", edited_sample("gpt2", R"("BPE")", R"("Unigram")"), R"(model.type is "Unigram")"},
        {"tokenizer.json", edited_sample("gpt2", "ByteLevel", "Whitespace"), "Whitespace"},
        {"tokenizer.json", edited_sample("llama2", R"("prepend":"▁")", R"("prepend":"_")"), "normalizers[0].prepend"},
        {"tokenizer.json", edited_sample("llama2", R"({"String":" "})", R"({"Regex":" +"})"), "normalizers[1].pattern"},
        {"tokenizer.json", edited_sample("llama2", R"("content":"▁")", R"("content":"")"), "normalizers[1].content"},
        {"tokenizer.json", edited_sample("llama2", "ByteFallback", "CTC"), "CTC"},
        {"tokenizer.json", edited_sample("llama2", R"("start":1)", R"("start":2)"), "decoders[3].start"},
        {"tokenizer.json", edited_sample("llama2", R"("stop":0)", R"("stop":1)"), "decoders[3].stop"},
        {"tokenizer.json", edited_sample("gemma", R"(,{"type":"Fuse"})", ""), "decoder is"},
        {"tokenizer.json", edited_sample("gemma", R"("invert":false)", R"("invert":true)"), "invert"},
        {"tokenizer.json", edited_sample("gemma", R"("normalizer":)", R"("unread":)"), "pre_tokenizer.pattern"},
        {"tokenizer.json", edited_sample("mistral", R"("first")", R"("last")"), "prepend_scheme"},
        {"tokenizer.json", edited_sample("mistral", R"("split")", R"("add_prefix_space")"), "add_prefix_space"},
        {"tokenizer.json", edited_sample("mistral", R"("replacement":"▁")", R"("replacement":"_")"), "replacement"},
        {"tokenizer.json", edited_sample("qwen2", "NFC", "NFKC"), "NFKC"},
        {"tokenizer.json", edited_sample("qwen2", "Isolated", "Removed"), "Removed"},
        {"tokenizer.json", edited_sample("qwen2", "(?i:", "((?i:"), "does not compile"},
        {"tokenizer.json", edited_sample("gpt2", R"("merges":[)", R"("merges":["q z",)"), "merges[0]"},
        {"tokenizer.json", edited_sample("gpt2", R"("!":1)", R"("!":600)"), "ids run from 0 to 599"},
        {"tokenizer.json", R"({"model":)", "not valid JSON"},
        {"tokenizer.json", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"vocab.json", std::string(six_tokens), "merges.txt does not exist"},
    }));
    const ScratchFolder folder;
    folder.write(file, content);
    const Vocabulary vocabulary =
        read_vocabulary(files_of(folder.path), file == "vocab.json" ? "gpt2" : "llama", roomy_embedding).finish();
    CHECK_THAT(vocabulary.why_ids, Contains("takes token ids") && Contains(reason));
    CHECK(vocabulary.encode("5, 31") == std::vector<Index>{5, 31});
}

TEST_CASE("A setting of tokenizer_config.json that is not implemented is named", "[tokenizer]") {
    const auto [config, reason] = GENERATE(table<std::string, std::string>({
        {R"({"tokenizer_class": "RobertaTokenizer"})", "tokenizer_class"},
        {R"({"auto_map": {"AutoTokenizer": ["own.Tokenizer", null]}})", "custom code"},
        {R"({"tokenizer_class": "GemmaTokenizer"})", "tokenizer_class is not byte-level"},
        {R"({"split_special_tokens": true})", "split_special_tokens"},
        {R"({"fast_tokenizer_files": ["tokenizer.4.0.json"]})", "fast_tokenizer_files"},
        {R"({"added_tokens_decoder": {"480": {"content": "x", "single_word": true}}})", "single_word"},
        {R"({"added_tokens_decoder": {"x": {"content": "x"}}})", "must be a token id"},
        {R"({"image_token": "<i>", "audio_token": "<a>"})", "<a> and <i> have no ids"},
        {"{", "tokenizer_config.json is not valid JSON"},
    }));
    const ScratchFolder folder;
    std::filesystem::copy(tokenizer_sample("gpt2"), folder.path);
    folder.write("tokenizer_config.json", config);
    CHECK_THAT(read_vocabulary(files_of(folder.path), "gpt2", roomy_embedding).finish().why_ids, Contains(reason));
}

}  // namespace blockscope
