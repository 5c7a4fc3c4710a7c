#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

namespace fs = std::filesystem;

std::string with_windows_line_ends(std::string_view text) {
    std::string saved;
    for (const char letter : text) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    return saved;
}

/// Saves the file with CRLF, with and without a byte order mark, and compares what the command prints and what it
/// writes to `written`.
void check_same_however_saved(const ScratchFolder& folder, const std::string& name,
                              const std::vector<std::string>& words, const std::string& written = "") {
    const auto result = [&] {
        const Outcome outcome = run_blockscope(words);
        INFO(outcome.errors);
        REQUIRE(outcome.status == 0);
        return outcome.out + (written.empty() ? "" : folder.read(written));
    };
    const std::string clean = result();
    const std::string windows = with_windows_line_ends(folder.read(name));
    for (const std::string mark : {"", "\uFEFF"}) {
        folder.write(name, mark + windows);
        CAPTURE(name, mark);
        CHECK(result() == clean);
    }
}

void copy_tiny_gpt2(const fs::path& folder) {
    fs::create_directories(folder);
    fs::copy(BLOCKSCOPE_TEST_DIR "/reference/checkpoints/gpt2", folder);
    std::ofstream(folder / "vocab.json") << "{\n\"a\": 0,\n\"b\": 1,\n\"ab\": 2,\n\"Ã\": 3,\n\"©\": 4,\n\"Ã©\": 5\n}\n";
    std::ofstream(folder / "merges.txt") << "#version: 0.2\na b\nÃ ©\n";
}

}  // namespace

TEST_CASE("Each kind of file gives the same result as Windows editors save it", "[windows]") {
    const ScratchFolder folder;
    folder.write("SCÈNE.TOML", "# café\nmodel = \"random\"\nloops\u00a0=\u00a02\n");
    check_same_however_saved(folder, "SCÈNE.TOML", {"eval", folder / "SCÈNE.TOML", "--json"});

    copy_tiny_gpt2(folder / "gpt2");
    for (const char* file : {"gpt2/config.json", "gpt2/vocab.json"})
        check_same_however_saved(folder, file, {"eval", folder / "gpt2", "--prompt", "abé", "--json"});
    folder.write("gpt2/tokenizer.json", R"({"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
        "model": {"vocab": {"a": 7, "b": 8, "ab": 9, "é": 10}, "merges": ["a b"]}})");
    check_same_however_saved(folder, "gpt2/tokenizer.json", {"eval", folder / "gpt2", "--prompt", "abb", "--json"});

    folder.write("WEEK.TOML", "```toml\ntitle\u00a0= \"Été\"\n[[exercise]]\n\u00a0\u00a0id = \"six-columns\"\n```");
    check_same_however_saved(folder, "WEEK.TOML",
                             {"worksheet", "--assignment", folder / "WEEK.TOML", "--out", folder / "A.HTML"}, "A.HTML");

    fs::create_directory(folder / "class");
    fs::copy(BLOCKSCOPE_TEST_DIR "/samples/hand-in-v1.json", folder / "class/ZOË.JSON");
    check_same_however_saved(folder, "class/ZOË.JSON", {"mark", folder / "class", "--out", folder / "a.csv"}, "a.csv");

    std::string story;
    for (int line = 0; line < 60; ++line) story += "un café, déjà\n";
    check_same_however_saved(
        folder, folder.write("STORY.TXT", story).filename(),
        {"train", "--task", "text", "--text", folder / "STORY.TXT", "--steps", "1", "--out", folder / "m"},
        "m/model.safetensors");
}

TEST_CASE("A file in a Windows code page or in UTF-16 is refused, never guessed at", "[windows]") {
    const ScratchFolder folder;
    const std::string bytes =
        GENERATE(std::string("# \xCF\xF0\xE8\xE2\xE5\xF2\r\n"), std::string("\xFF\xFE#\0 \0a\0", 8));
    const std::vector<std::vector<std::string>> commands{
        {"lessons", "list", folder.write("a.md", bytes)},
        {"eval", folder.write("a.toml", bytes)},
        {"cost", "--context", "8", "--model", folder.write("a.json", bytes)},
        {"worksheet", "--out", folder / "a.html", "--assignment", folder.write("b.toml", bytes)},
        {"train", "--task", "text", "--out", folder / "m", "--text", folder.write("a.txt", bytes)}};
    for (const std::vector<std::string>& words : commands) {
        const Outcome outcome = run_blockscope(words);
        CAPTURE(words);
        CHECK(outcome.status != 0);
        CHECK_THAT(outcome.out + outcome.errors,
                   Contains(fs::path(words.back()).filename().string()) && Contains("Save it as UTF-8"));
    }
}

TEST_CASE("A model is found by a path with backslashes, and under names in capitals", "[windows]") {
    const ScratchFolder folder;
    copy_tiny_gpt2(folder / "runs/new");
    const std::string scene = folder.write("a.toml", "model = 'runs\\new'\nprompt = 'abé'");
    const Outcome clean = run_blockscope({"eval", scene, "--json"});
    CHECK_THAT(clean.out, Contains("\"ids\":[2,5]"));
    for (const auto& [name, capitals] : {std::pair{"config.json", "CONFIG.JSON"},
                                         {"model.safetensors", "Model.SAFETENSORS"},
                                         {"vocab.json", "vocab.JSON"},
                                         {"merges.txt", "MERGES.TXT"}})
        fs::rename(folder / "runs/new" / name, folder / "runs/new" / capitals);
    CHECK(run_blockscope({"eval", scene, "--json"}).out == clean.out);
    for (const char* file : {"runs/new/CONFIG.JSON", "runs/new/Model.SAFETENSORS"})
        CHECK(run_blockscope({"eval", folder / file, "--prompt", "abé", "--json"}).out == clean.out);
}

TEST_CASE("What a word processor or a Windows path broke is named, with its line", "[windows]") {
    const ScratchFolder folder;
    const auto [name, text, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"a.toml", "\nmodel = “six”", "curly quotes"},
        {"a.toml", "\nmodel = \"runs\\new\"", "backslash"},
        {"a.toml", "\nmodel = \"C:\\Users\\me\"", "backslash"},
        {"a.toml", "\nmodel = 'C:\\Users\\me'", "/mnt/c/Users/me"},
        {"config.json", "{\n“model_type”: \"gpt2\"}", "curly quotes"},
        {"config.json", "{\n\"model_type\":\u00a0\"gpt2\"}", "no-break space"},
        {"config.json", "{\n\"_name_or_path\": \"C:\\models\"}", "backslash"},
    }));
    const Outcome outcome = run_blockscope({"eval", folder.write(name, text)});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, Contains(name) && Contains("line 2") && Contains(cause));
}

TEST_CASE("What Windows leaves in a folder is not taken for handed-in work", "[windows]") {
    const ScratchFolder folder;
    fs::copy(BLOCKSCOPE_TEST_DIR "/samples/hand-in-v1.json", folder.path);
    fs::copy(BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml", folder / "week.toml.txt");
    for (const char* name : {"Thumbs.db", "desktop.ini", "hand-in-v1.json:Zone.Identifier", "~$marks.xlsx"})
        folder.write(name, "x");
    folder.write("late.zip", "PK\x03\x04");
    const auto marks =
        nlohmann::json::parse(run_blockscope({"mark", folder.path, "--out", folder / "a.csv", "--json"}).out);
    CHECK(marks["students"].size() == 3);
    REQUIRE(marks["unreadable"].size() == 2);
    CHECK_THAT(marks["unreadable"][0].dump(), Contains("late.zip") && Contains("zip archive"));
    CHECK_THAT(marks["unreadable"][1].dump(), Contains("week.toml.txt") && Contains("but an assignment"));
}
