#include <fstream>
#include <nlohmann/json.hpp>

#include "app/cli/printed_json.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using blockscope::ScratchFolder;
using namespace blockscope::testing;

namespace {

void check_refused_with(const std::vector<std::string>& words, const std::string& cause) {
    const Outcome outcome = run_blockscope(words);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.errors, Catch::Contains(cause));
}

}  // namespace

TEST_CASE("cost gives Ouro's figures to the digit", "[cost]") {
    const auto looped = printed_json("cost", {"--model", "OURO-2.6B", "--context", "8192", "--set", "cache=last"});
    CHECK(looped["parameters"] == 2'667'974'657);
    CHECK(looped["decode_flops"] == 32'816'234'496);
    CHECK(looped["cache_bytes"] == 3'221'225'472);
    CHECK(looped["peak_cache_bytes"] == 12'884'901'888);

    const Outcome once = run_blockscope({"cost", "--model", "ouro-2.6b", "--context", "8192", "--set", "loops=1"});
    CHECK_THAT(once.out,
               Catch::Contains("2 × 2,566,914,048 + 0 × 2 × 2,466,250,752 + 1 × 3,221,225,472 = 8,355,053,568"));
    CHECK_THAT(once.out, Catch::Contains("3 GiB") && !Catch::Contains(" GB"));
}

TEST_CASE("cost counts the parts that cannot be run", "[cost]") {
    CHECK(printed_json("cost", {"--model", "huginn", "--context", "1"})["parameters"] == 3'564'976'800);
    CHECK(printed_json("cost", {"--model", "deepseek-v3", "--context", "1000", "--cache-bits", "8"})["cache_bytes"] ==
          576 * 61 * 1000);
}

TEST_CASE("cost agrees with what eval ran", "[cost]") {
    const Outcome outcome = run_blockscope({"eval", "--model", "mini-ouro-1.4b", "--ids", "5,31,7", "--json"});
    const auto ran = nlohmann::json::parse(outcome.out);
    const auto costed = printed_json("cost", {"--model", "mini-ouro-1.4b", "--context", "3", "--cache-bits", "32"});
    CHECK(costed["parameters"] == ran["parameters"]);
    CHECK(costed["cache_bytes"] == ran["cache_bytes"]);
}

TEST_CASE("cost has none of a run's limits, and is exact past 2^53", "[cost]") {
    const auto huge = printed_json(
        "cost", {"--model", "palm-540b", "--context", "1000001", "--set", "loops=1001", "--set", "layers=10001"});
    CHECK(huge["cache_bytes"].get<std::int64_t>() == std::int64_t{1001} * 2 * 10'001 * 256 * 1'000'001 * 2);
}

TEST_CASE("cost reads a folder's config and never its weights", "[cost]") {
    const ScratchFolder folder;
    std::ofstream(folder / "config.json")
        << "\xEF\xBB\xBF{\r\n"
        << R"("model_type": "gpt2", "n_layer": 12, "n_embd": 768, "n_head": 12, "n_positions": 1024, "vocab_size": 50257})";
    std::ofstream(folder / "model.safetensors") << "not a checkpoint";
    for (const auto& path : {folder.path, folder.path / "config.json"})
        CHECK(printed_json("cost", {"--model", path.string(), "--context", "8"})["parameters"] == 124'439'808);
}

TEST_CASE("cost refuses what it cannot count, and says why", "[cost]") {
    check_refused_with({"cost", "--model", "gpt2"}, "--context");
    check_refused_with({"cost", "--model", "gpt2", "--context", "0"}, "--context");
    check_refused_with({"cost", "--model", "gpt2", "--context", "8", "--cache-bits", "65"}, "64");
    check_refused_with({"cost", "--model", "gpt2", "--context", "9000000000000000000"}, "overflow");
    check_refused_with({"cost", "--model", "ouro2.6b", "--context", "8"}, "Did you mean \"ouro-2.6b\"");
}

TEST_CASE("Running a catalogue model points to its cost and its miniature", "[cost]") {
    check_refused_with({"eval", "--model", "GPT-J-6B"}, "blockscope cost --model gpt-j-6b");
    check_refused_with({"eval", "--model", "gpt-j-6b"}, "mini-gpt-j-6b");
    check_refused_with({"eval", "--model", "huginn"}, "mini-huginn");
}
