#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

using CommandWords = std::vector<std::string>;

Outcome run_under(CommandWords wrapper, const CommandWords& arguments) {
    wrapper.emplace_back(BLOCKSCOPE_PROGRAM);
    wrapper.insert(wrapper.end(), arguments.begin(), arguments.end());
    // The leak checker does not work in a traced process.
    return run_program(wrapper, {"ASAN_OPTIONS=detect_leaks=0"});
}

/// `fault` strikes at the start of the program's `nth` call of each of these system calls.
Outcome run_with_fault(const std::string& calls, const std::string& fault, int nth, const CommandWords& arguments) {
    return run_under({"strace", "-o", "/dev/null", "-e", "trace=" + calls, "-e",
                      "inject=" + calls + ":" + fault + ":when=" + std::to_string(nth)},
                     arguments);
}

CommandWords training_into(const ScratchFolder& folder, const std::string& loops) {
    return {"train", "--task", "cups", "--steps", "1", "--set", "loops=" + loops, "--out", folder.path};
}

}  // namespace

TEST_CASE("A full disk or a kill leaves each command's earlier file whole", "[saving]") {
    const ScratchFolder handed;
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/samples/hand-in-v1.json", handed.path);
    auto [words, name] = GENERATE(table<CommandWords, std::string>({
        {{"figure", "--model", "six", "--panel", "heads"}, "a.svg"},
        {{"figure", "--model", "six", "--panel", "heads", "--size", "300x300"}, "a.png"},
        {{"export", "--model", "random", "--tensor", "embed"}, "a.csv"},
        {{"export", "--model", "random", "--tensor", "embed"}, "a.npy"},
        {{"worksheet", "tour"}, "a.html"},
        {{"mark"}, "marks.csv"},
    }));
    const ScratchFolder folder;
    if (words.front() == "mark") words.push_back(handed.path);
    words.insert(words.end(), {"--out", folder.write(name, "earlier")});
    CAPTURE(words);

    for (const auto& [outcome, cause] : {std::pair{run_under({"prlimit", "--fsize=400"}, words), "File too large"},

                                         {run_with_fault("fsync", "error=ENOSPC", 1, words), "No space left"},
                                         {run_with_fault("/^rename", "error=EDQUOT", 1, words), "quota"}}) {
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, Contains("cannot be written") && Contains(cause));
    }
    CHECK(folder.entries() == 1);
    for (const char* call : {"fsync", "/^rename"}) CHECK(run_with_fault(call, "signal=KILL", 1, words).status == 137);
    CHECK(folder.read(name) == "earlier");
    CHECK(folder.entries() == 2);

    CHECK(run_blockscope(words).status == 0);
    CHECK(folder.read(name).size() > 400);
    CHECK(folder.entries() == 1);
}

TEST_CASE("A model's save that stops anywhere leaves the earlier model or the new one, never half of each",
          "[saving]") {
    const ScratchFolder folder;
    const auto result = [&] { return run_blockscope({"eval", folder.path, "--json"}).out; };
    REQUIRE(run_blockscope(training_into(folder, "2")).status == 0);
    const std::string later = result();
    REQUIRE(run_blockscope(training_into(folder, "1")).status == 0);
    const std::string earlier = result();
    REQUIRE(earlier != later);

    const auto [fault, status] = GENERATE(table<std::string, int>({{"signal=KILL", 137}, {"error=ENOSPC", 2}}));
    for (int rename = 1; rename <= 4; ++rename) {
        CAPTURE(fault, rename);
        CHECK(run_with_fault("/^rename", fault, rename, training_into(folder, "2")).status == status);
        CHECK(result() == (rename <= 2 ? earlier : later));
        REQUIRE(run_blockscope(training_into(folder, "1")).status == 0);
        CHECK(folder.entries() == 2);
    }
    CHECK_THAT(run_under({"prlimit", "--fsize=4000"}, training_into(folder, "2")).errors,
               Contains("model.safetensors cannot be written: File too large"));
    CHECK(result() == earlier);
    CHECK(folder.entries() == 2);
}

TEST_CASE("A result that cannot be printed is an error", "[saving]") {
    const CommandWords words = GENERATE(CommandWords{"eval", "--model", "six"}, CommandWords{"lessons", "list"},
                                        CommandWords{"--licences"}, CommandWords{"--help"});
    const Outcome outcome = run_under({"sh", "-c", "exec \"$@\" >/dev/full", "sh"}, words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, Contains("Standard output cannot be written: No space left on device."));
}
