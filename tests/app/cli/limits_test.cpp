#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

/// The sanitizers reserve terabytes of addresses, so under them there is no cap.
void check_refused_in_a_gigabyte(std::vector<std::string> words, const std::string& value, const std::string& limit) {
    words.insert(words.begin(), BLOCKSCOPE_PROGRAM);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    words.insert(words.begin(), {"prlimit", "--as=1000000000"});
#endif
    const Outcome outcome = run_program(words, {"DISPLAY", "WAYLAND_DISPLAY"});
    CAPTURE(words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.out + outcome.errors, Contains(value) && Contains("limit") && Contains(limit));
}

/// Sparse, so it takes no room.
std::string file_of_size(const ScratchFolder& folder, const std::string& name, std::uintmax_t bytes,
                         std::string_view start = "") {
    std::filesystem::resize_file(folder.write(name, start), bytes);
    return (folder / name).string();
}

}  // namespace

TEST_CASE("A run past a limit is refused by each command that runs one", "[limits]") {
    const ScratchFolder folder;
    const auto [scene, value, limit] = GENERATE(table<std::string, std::string, std::string>({
        {"loops = 65", "65", "64"},
        {"layers = 129", "129", "128"},
        {"layers = 1000000000", "1,000,000,000", "128"},
        {"prompt = '" + std::string(2049, 'a') + "'", "2,049", "2,048"},
        {"prompt = '" + std::string(4'000'000, 'a') + "'", "4,000,000", "2,048"},
        {"prompt = 'a'\ngenerate = 2049", "2,049", "2,048"},
        {"layers = 1\nwidth = 16384\nffn_width = 1", "1,0", "600M"},
        {"layers = 128\nloops = 64\nprompt = '" + std::string(2048, 'a') + "'", "GiB, over", "2 GiB"},
        {"layers = 128\nloops = 64\nprompt = 'a'\ngenerate = 2000", "GiB, over", "2 GiB"},
    }));
    const std::string file = folder.write("scene.toml", "model = 'random'\n" + scene).string();
    check_refused_in_a_gigabyte({"eval", file}, value, limit);
    check_refused_in_a_gigabyte({"figure", file, "--panel", "heads", "--out", folder / "a.svg"}, value, limit);
    check_refused_in_a_gigabyte({"export", file, "--tensor", "embed", "--out", folder / "a.csv"}, value, limit);
}

TEST_CASE("Training past a limit is refused", "[limits]") {
    const ScratchFolder folder;
    const auto [change, value, limit] = GENERATE(table<std::string, std::string, std::string>(
        {{"loops=65", "65", "64"}, {"layers=129", "129", "128"}, {"ffn_width=30000000", "1,9", "600M"}}));
    check_refused_in_a_gigabyte({"train", "--task", "cups", "--set", change, "--out", folder / "m"}, value, limit);
}

TEST_CASE("A checkpoint too large to run is refused unread, and can be costed", "[limits]") {
    const ScratchFolder folder;
    folder.write("config.json", R"({"model_type": "gpt2", "n_layer": 48, "n_embd": 1600, "n_head": 25})");
    file_of_size(folder, "model.safetensors", 3'000'000'000);
    check_refused_in_a_gigabyte({"eval", folder.path}, "1,557,611,200", "1,500,000,000");
    CHECK_THAT(run_blockscope({"cost", folder.path, "--context", "1000000"}).out, Contains("1,557,611,200"));
}

TEST_CASE("A run of a checkpoint is refused before its weights are read", "[limits]") {
    const ScratchFolder folder;
    folder.write("config.json", R"({"model_type": "gpt2", "n_layer": 24, "n_embd": 1024, "n_head": 16})");
    folder.write("model.safetensors", "Reading this would give another message.");
    folder.write("vocab.json", R"({"a": 0, "b": 1, "ab": 2})");
    folder.write("merges.txt", "a b");
    std::string pairs;
    for (int i = 0; i < 2049; ++i) pairs += "ab";
    const auto [scene, value, limit] = GENERATE_COPY(table<std::string, std::string, std::string>({
        {"ids = '1'\nloops = 65", "65 loops", "64"},
        {"prompt = '" + pairs + "'", "2,049 tokens", "2,048"},
        {"prompt = '" + pairs.substr(0, 2000) + "'", "GiB, over", "2 GiB"},
        {"prompt = '" + std::string(4'000'000, 'a') + "'", "4,000,000 bytes", "2,048"},
    }));
    const std::string file = folder.write("scene.toml", "model = '.'\n" + scene).string();
    check_refused_in_a_gigabyte({"eval", file}, value, limit);
    check_refused_in_a_gigabyte({"figure", file, "--panel", "heads", "--out", folder / "a.svg"}, value, limit);
    check_refused_in_a_gigabyte({"export", file, "--tensor", "embed", "--out", folder / "a.csv"}, value, limit);
    check_refused_in_a_gigabyte({file}, value, limit);
}

TEST_CASE("A file past its limit is refused unread", "[limits]") {
    const ScratchFolder folder;
    const auto [bytes, value] =
        GENERATE(table<std::uintmax_t, std::string>({{(4 << 20) + 1, "4,194,305"}, {5'000'000'000, "5,000,000,000"}}));
    const auto large = [&folder, size = bytes](const std::string& name) { return file_of_size(folder, name, size); };
    for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
             {"eval", large("scene.toml")},
             {large("scene.toml")},
             {"cost", large("config.json"), "--context", "8"},
             {"lessons", "check", large("lesson.md")},
             {"lessons", "list", large("lesson.md")},
             {"worksheet", large("lesson.md"), "--out", folder / "a.html"},
             {"worksheet", "--assignment", large("week.toml"), "--out", folder / "a.html"},
             {"train", "--task", "text", "--text", large("story.txt"), "--out", folder / "m"}})
        check_refused_in_a_gigabyte(words, value, "4 MiB");
}

TEST_CASE("A hand-in past its limit is refused unread", "[limits]") {
    const ScratchFolder folder;
    std::filesystem::create_directory(folder / "class");
    file_of_size(folder, "class/ada.json", (32 << 20) + 1);
    check_refused_in_a_gigabyte({"mark", folder / "class", "--out", folder / "a.csv"}, "33,554,433", "32 MiB");
}

TEST_CASE("A tokenizer or a header past its limit is refused unread", "[limits]") {
    const ScratchFolder folder;
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/reference/checkpoints/gpt2", folder.path);
    file_of_size(folder, "tokenizer.json", (64 << 20) + 1);
    check_refused_in_a_gigabyte({"eval", folder.path, "--prompt", "the"}, "67,108,865", "64 MiB");
    file_of_size(folder, "model.safetensors", 128 << 20, std::string("\x01\0\0\x04\0\0\0\0{", 9));
    check_refused_in_a_gigabyte({"eval", folder.path, "--ids", "1"}, "67108865", "64 MiB");
}

TEST_CASE("Nesting past its limit is refused in each format", "[limits]") {
    const ScratchFolder folder;
    const std::size_t depth = GENERATE(65, 1'000'000);
    const std::string nest = std::string(depth, '[') + std::string(depth, ']');
    const std::string measured = depth == 65 ? "65 deep" : "1,000,000 deep";
    check_refused_in_a_gigabyte({"eval", folder.write("scene.toml", "ids = " + nest)}, "65 deep", "64");
    check_refused_in_a_gigabyte({"eval", folder.write("quotes.toml", "prompt = '''a''''\nids = " + nest)}, "65 deep",
                                "64");
    check_refused_in_a_gigabyte(
        {"lessons", "list", folder.write("a.md", "# A\n```toml lesson\na = " + nest + "\n```\n## B")}, "65 deep", "64");
    check_refused_in_a_gigabyte({"eval", folder.write("config.json", nest)}, measured, "64");
    check_refused_in_a_gigabyte({"mark", folder.path, "--out", folder / "a.csv"}, measured, "64");
}
