#include "app/model_files/model_folder.h"

#include <cmath>

#include "app/model_files/model_files.h"
#include "engine/base/random.h"
#include "engine/formats/safetensors.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/half_checkpoints.h"
#include "support/pauses.h"
#include "support/scratch_folder.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Catch::Matchers::Contains;

/// A reference checkpoint that the test may damage.
struct CheckpointCopy : ScratchFolder {
    explicit CheckpointCopy(std::string_view name) {
        fs::copy(reference_checkpoint(name), path);
        fs::remove(path / "expected.safetensors");
    }

    void replace(std::string_view file, std::string_view old_text, std::string_view new_text) const {
        std::string bytes = read(file);
        write(file, bytes.replace(bytes.find(old_text), old_text.size(), new_text));
    }

    std::string refusal() const {
        return refusal_of([this] { load_model(path).finish(); });
    }
};

std::vector<float> read_tensor_t(const std::string& header, const std::string& data) {
    const std::string bytes = testing::with_header_length(header) + data;
    return open_safetensors(source_in_memory("f", bytes)).at("t").read().finish();
}

/// Differs from a default Spec in every field.
Model unusual_model() {
    Model model;
    model.spec = {.block = Block::ParallelTwoNorms,
                  .layers = 2,
                  .loops = 3,
                  .prelude_layers = 1,
                  .coda_layers = 1,
                  .norm_between_passes = true,
                  .sandwich_norms = true,
                  .exit_gate = true,
                  .vocabulary = 3,
                  .width = 2,
                  .heads = 2,
                  .kv_heads = 1,
                  .head_width = 1,
                  .ffn_width = 3,
                  .norm = NormKind::Layer,
                  .norm_epsilon = 1e-7,
                  .activation = Activation::SwiGlu,
                  .biases = {true, true, true, true, true},
                  .tied_head = true,
                  .positions = Positions::Learned,
                  .max_positions = 5,
                  .rotary_base = 500,
                  .rotary_fraction = 1.0 / 3,
                  .window = 4};
    model.weights = fit_weights(model.spec, {}, 7).finish().weights;
    model.vocabulary = {Tokenization::Characters, {"\"", "\n", "é"}};
    model.training = {"cups", 4000, 7, 0.98, 0.1 + 0.2};
    return model;
}

void check_is_unusual_model(const Model& loaded) {
    const Model model = unusual_model();
    CHECK(loaded.spec == model.spec);
    CHECK(loaded.vocabulary == model.vocabulary);
    CHECK(loaded.training == model.training);
    CHECK(loaded.family == "blockscope");
}

TEST_CASE("A saved model reads back exactly, from disk and from memory", "[io]") {
    const ScratchFolder folder;
    save_model(load_model(reference_checkpoint("llama")).finish(), folder.path / "new/model");
    save_model(unusual_model(), folder.path / "new/model");
    for (const Model& loaded : {load_model(folder.path / "new/model").finish(),
                                load_model_from_memory("m", folder.read("new/model/config.json"),
                                                       folder.read("new/model/model.safetensors"))}) {
        check_is_unusual_model(loaded);
        CHECK(same_numbers(loaded.weights, unusual_model().weights));
    }
}

TEST_CASE("A model saved as version 1 still reads, and a newer version is refused", "[io]") {
    const CheckpointCopy sample("../../engine/formats/samples/model-version-1");
    const Model loaded = load_model(sample.path).finish();
    check_is_unusual_model(loaded);
    CHECK(loaded.weights.at("embed.tokens")->values == std::vector<float>{0.25F, 0.02F, -0.21F, 0.33F, -0.38F, 0.18F});

    sample.replace("config.json", "\"loops\"", "\"loop\"");
    CHECK_THAT(sample.refusal(), Contains("spec.loop") && Contains("Did you mean \"loops\"?"));
    sample.replace("config.json", "\"version\": 1", "\"version\": 3");
    CHECK_THAT(sample.refusal(), Contains("version is 3") && Contains("newer Blockscope"));
}

TEST_CASE("A model saved as version 2 still reads", "[io]") {
    const Model loaded = load_model(BLOCKSCOPE_TEST_DIR "/engine/formats/samples/model-version-2").finish();
    CHECK(loaded.spec.latent.rank == 2);
    CHECK(loaded.spec.experts.count == 2);
    CHECK(loaded.spec.rewiring.twice.text() == "1");
    CHECK(loaded.spec.full_layers.text() == "2");
}

TEST_CASE("Saving harms no other checkpoint and writes no model that would not load", "[io]") {
    const CheckpointCopy llama("llama");
    CHECK_THAT(refusal_of([&] { save_model(unusual_model(), llama.path); }), Contains("Choose another folder"));
    CHECK(load_model(llama.path).finish().family == "llama");

    const ScratchFolder folder;
    Model model = unusual_model();
    model.training->loss = NAN;
    CHECK_THAT(refusal_of([&] { save_model(model, folder.path); }), Contains("its loss is nan"));
    model.weights.erase("layer2.ffn.up.weight");
    CHECK_THAT(refusal_of([&] { save_model(model, folder.path); }), Contains("layer2.ffn.up.weight"));
    CHECK(folder.entries() == 0);
}

TEST_CASE("A model opens from any of its files, and from the hub's cache", "[io]") {
    const Weights weights = load_model(reference_checkpoint("llama-sharded")).finish().weights;
    const ScratchFolder hub;
    for (const char* name : {"blobs", "refs", "snapshots/abc"}) fs::create_directories(hub.path / name);
    hub.write("refs/main", "abc");
    for (const auto& entry : fs::directory_iterator(reference_checkpoint("llama-sharded"))) {
        const std::string blob = "blobs/" + std::to_string(fs::hash_value(entry.path()));
        fs::copy(entry.path(), hub.path / blob);
        REQUIRE_FALSE(make_link(hub.path / "snapshots/abc" / entry.path().filename(), "../../" + blob));
    }
    CHECK(same_numbers(load_model(hub.path).finish().weights, weights));
    for (const char* name : {"", "config.json", "model.safetensors.index.json", "model-00002-of-00002.safetensors"}) {
        CHECK(same_numbers(load_model(hub.path / "snapshots/abc" / name).finish().weights, weights));
    }
}

TEST_CASE("The weights are those that were named, whatever lies beside them", "[io]") {
    const CheckpointCopy copy("llama-sharded");
    const Weights sharded = load_model(copy.path).finish().weights;
    const Weights tuned = load_model(reference_checkpoint("llama")).finish().weights;
    // The two references differ in shape only by their KV heads.
    fs::copy(reference_checkpoint("llama") / "model.safetensors", copy.path / "tuned.safetensors");
    const auto name_weights = [&](const std::string& file) {
        copy.replace("config.json", "{", "{\"transformers_weights\": \"" + file + "\",");
    };
    SECTION("by the user") {
        copy.replace("config.json", "\"num_key_value_heads\": 1", "\"num_key_value_heads\": 4");
        CHECK(same_numbers(load_model(copy.path / "tuned.safetensors").finish().weights, tuned));
    }
    SECTION("by the config") {
        copy.replace("config.json", "\"num_key_value_heads\": 1", "\"num_key_value_heads\": 4");
        name_weights("tuned.safetensors");
        for (const char* name : {"", "config.json"})
            CHECK(same_numbers(load_model(copy.path / name).finish().weights, tuned));
    }
    SECTION("an index under another name") {
        fs::rename(copy.path / shard_index_file, copy.path / "other.safetensors.index.json");
        fs::rename(copy.path / "tuned.safetensors", copy.path / "model.safetensors");
        CHECK(same_numbers(load_model(copy.path / "model-00001-of-00002.safetensors").finish().weights, sharded));
        name_weights("other.safetensors.index.json");
        CHECK(same_numbers(load_model(copy.path).finish().weights, sharded));
    }
    SECTION("a name that cannot be followed") {
        const auto [file, message] =
            GENERATE(table<std::string, std::string>({{"gone.safetensors", "gone.safetensors does not exist"},
                                                      {"../tuned.safetensors", "may not leave the model's folder"},
                                                      {"tuned.bin", "must name a safetensors file"}}));
        name_weights(file);
        CHECK_THAT(copy.refusal(), Contains(message));
    }
    SECTION("an adapter is not passed over in silence") {
        copy.write("adapter_config.json", "{}");
        CHECK_THAT(copy.refusal(), Contains("adapter_config.json describes an adapter"));
        CHECK(same_numbers(load_model(copy.path / shard_index_file).finish().weights, sharded));
    }
}

TEST_CASE("A shard's tensor counts even if the index leaves it out", "[io]") {
    const CheckpointCopy copy("qwen2");
    const Model whole = load_model(copy.path).finish();
    fs::rename(copy.path / "model.safetensors", copy.path / "a.safetensors");
    copy.write(shard_index_file, R"({"weight_map": {"model.norm.weight": "a.safetensors"}})");
    CHECK(same_numbers(load_model(copy.path).finish().weights, whole.weights));
}

TEST_CASE("A config alone gives the spec without weights", "[io]") {
    const CheckpointCopy copy("gptj");
    const Spec spec = load_model(copy.path).finish().spec;
    CHECK(load_model_config(copy.path).weights.empty());
    fs::remove(copy.path / "model.safetensors");
    copy.write("config.json", "\xEF\xBB\xBF" + copy.read("config.json"));
    for (const fs::path& path : {copy.path, copy.write("gptj.json", copy.read("config.json"))}) {
        CHECK(load_model(path).finish().spec == spec);
        CHECK(why_no_weights(load_model(path).finish()).value().cause == MissingWeights::Cause::ConfigOnly);
    }
}

TEST_CASE("Loading reports the share of the parameters read", "[io]") {
    Steps<Model> loading = load_model(reference_checkpoint("llama"));
    std::vector<double> read = pauses_of(loading);
    read.erase(std::unique(read.begin(), read.end()), read.end());
    CHECK(read.at(1) == Approx(32.0 * 16 / static_cast<double>(count_parameters(loading.finish().spec))));
}

TEST_CASE("A tied matrix may be stored under the head's name only", "[io]") {
    const CheckpointCopy copy("llama-wide-heads");
    const Model model = load_model(copy.path).finish();
    copy.replace("model.safetensors", R"("model.embed_tokens.weight")", R"("lm_head.weight"           )");
    CHECK(model.spec.tied_head);
    CHECK(same_numbers(load_model(copy.path).finish().weights, model.weights));
}

TEST_CASE("Files that are mistaken for a checkpoint are told apart", "[io]") {
    const CheckpointCopy copy("llama");
    const std::string whole = copy.read("model.safetensors");
    const std::vector<std::array<std::string, 2>> cases{
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 5\n", "Git LFS pointer"},
        {"PK\x03\x04 archive/data.pkl", "pickle"},
        {"\x80\x02\x8A\x0Al\xFC\x9C pickle", "pickle"},
        {"GGUF\x03\0\0\0\0\0\0\0"s, "GGUF"},
        {"<!DOCTYPE html><html>", "web page"},
        {"just some words", "not a safetensors file"},
        {"", "cut off"},
        {whole.substr(0, 100), "cut off: it has 100 bytes"},
        {whole.substr(0, whole.size() - 1), "cut off"},
        {whole + "x", "1 byte after its last tensor"},
        {"\x01\0\0\x04\0\0\0\0{}"s, "67108865 bytes, over the limit of 64 MiB"}};
    for (const auto& [bytes, message] : cases) {
        copy.write("model.safetensors", bytes);
        CHECK_THAT(copy.refusal(), Contains("model.safetensors") && Contains(message));
    }

    fs::remove(copy.path / "model.safetensors");
    copy.write("pytorch_model.bin", "PK\x03\x04");
    CHECK_THAT(copy.refusal(), Contains("pytorch_model.bin is a PyTorch pickle"));
    CHECK(load_model(copy.path / "config.json").finish().family == "llama");
    copy.write("other.safetensors", whole);
    CHECK_THAT(copy.refusal(), Contains("pytorch_model.bin is a PyTorch pickle"));
    fs::remove(copy.path / "other.safetensors");
    fs::remove(copy.path / "pytorch_model.bin");
    fs::remove(copy.path / "config.json");
    CHECK_THAT(copy.refusal(), Contains("has no config.json"));
    const fs::path gguf = copy.write("tiny.gguf", "GGUF");
    CHECK_THAT(copy.refusal(), Contains("tiny.gguf is a GGUF file"));
    CHECK_THAT(refusal_of([&] { load_model(gguf).finish(); }), Contains("tiny.gguf is a GGUF file"));
}

TEST_CASE("A checkpoint that contradicts its config is refused with the tensor's name", "[io]") {
    const std::vector<std::array<std::string, 3>> cases{
        {"\"intermediate_size\": 24", "\"intermediate_size\": 20",
         "model.layers.0.mlp.gate_proj.weight has shape [24, 16], but config.json implies [20, 16]"},
        {"\"num_hidden_layers\": 2", "\"num_hidden_layers\": 3", "no tensor layers.2.input_layernorm.weight"},
        {"\"num_hidden_layers\": 2", "\"num_hidden_layers\": 1", "holds model.layers.1."},
        {"\"attention_bias\": true", "\"attention_bias\": false", "k_proj.bias"},
        {"\"tie_word_embeddings\": true", "\"tie_word_embeddings\": false", "no tensor lm_head.weight"}};
    for (const auto& [before, after, message] : cases) {
        const CheckpointCopy copy("llama-wide-heads");
        copy.replace("config.json", before, after);
        CHECK_THAT(copy.refusal(), Contains(message));
    }
}

TEST_CASE("Bad shards are refused by name", "[io]") {
    const CheckpointCopy copy("llama-sharded");
    const std::string first = "model-00001-of-00002.safetensors";
    const std::string index = copy.read(shard_index_file);
    const std::vector<std::array<std::string, 2>> cases{
        {"../" + first, "may not leave the model's folder"},
        {Path(copy.path / first).string(), "may not leave the model's folder"},
        {"model-00003.safetensors", "model-00003.safetensors is missing"},
        {"model-00002-of-00002.safetensors", "does not hold the tensor"}};
    for (const auto& [shard, message] : cases) {
        copy.write(shard_index_file, index);
        copy.replace(shard_index_file, first, shard);
        CHECK_THAT(copy.refusal(), Contains(message));
    }
    fs::remove(copy.path / shard_index_file);
    CHECK_THAT(copy.refusal(), Contains("model.safetensors.index.json does not exist"));
}

TEST_CASE("Half-precision numbers decode to their exact values", "[io]") {
    const std::string halves = "\x00\x3C\x00\xC1\xFF\x7B\x01\x00"s;
    CHECK(read_tensor_t(R"({"t": {"dtype": "F16", "shape": [4], "data_offsets": [0, 8]}})", halves) ==
          std::vector<float>{1, -2.5, 65504, 0x1p-24});
    CHECK(read_tensor_t(R"({"t": {"dtype": "BF16", "shape": [2], "data_offsets": [0, 4]}})", "\x80\x3F\x20\xC0") ==
          std::vector<float>{1, -2.5});
    CHECK(read_tensor_t(R"({"t": {"dtype": "F64", "shape": [], "data_offsets": [0, 8]}})", "\0\0\0\0\0\0\x04\xC0"s) ==
          std::vector<float>{-2.5});
}

TEST_CASE("Bad offsets and bad numbers are refused with the tensor's name", "[io]") {
    const std::vector<std::array<std::string, 2>> cases{
        {R"("dtype": "F16", "shape": [2], "data_offsets": [100, 104])", "offsets of t end at byte"},
        {R"("dtype": "F16", "shape": [1], "data_offsets": [2, 4])",
         "offsets of t overlap another tensor or leave a gap"},
        {R"("dtype": "F16", "shape": [2], "data_offsets": [4, 0])", "t.data_offsets is [4,0]"},
        {R"("dtype": "F16", "shape": [2], "data_offsets": [-4, 0])", "t.data_offsets[0] is -4"},
        {R"("dtype": "F16", "shape": [3], "data_offsets": [0, 4])", "shape [3] take 6 bytes"},
        {R"("dtype": "F16", "shape": [4294967296, 4294967296], "data_offsets": [0, 0])", "t.data_offsets"},
        {R"("dtype": "I8", "shape": [4], "data_offsets": [0, 4])", "t holds I8 numbers"},
        {R"("dtype": "F16", "shape": [2], "data_offsets": [0, 4])", "t holds NaN (not a number) at element 1"},
        {R"("dtype": "BF16", "shape": [2], "data_offsets": [0, 4])", "t holds infinity at element 1"},
        {R"("shape": [2], "data_offsets": [0, 4])", "t.dtype is missing"}};
    for (const auto& bad : cases) {
        const std::string refusal = refusal_of([&] { read_tensor_t("{\"t\": {" + bad[0] + "}}", "\0\0\x80\x7F"s); });
        CHECK_THAT(refusal, Contains(bad[1]));
    }
}

TEST_CASE("A checkpoint with a changed byte loads whole or is refused with its file's name", "[io]") {
    const CheckpointCopy copy("gpt_neox");
    const std::array<std::string, 2> files{copy.read("config.json"), copy.read("model.safetensors")};
    constexpr std::string_view replacements = "0123456789-.e\"{}[],: \xFF";
    Random random(3);
    for (Index round = 0; round < 300; ++round) {
        std::array<std::string, 2> damaged = files;
        std::string& file = damaged.at(round % 2);
        file[random.below(std::min<Index>(std::ssize(file), 3000))] = replacements[random.below(replacements.size())];
        try {
            const Model model = load_model_from_memory("m", damaged[0], damaged[1]);
            CHECK(model.weights.size() == weight_slots(model.spec).size());
        } catch (const InputError& error) {
            CHECK_THAT(error.what(), Contains("m/config.json") || Contains("m/model.safetensors"));
        }
    }
}

}  // namespace
}  // namespace blockscope
