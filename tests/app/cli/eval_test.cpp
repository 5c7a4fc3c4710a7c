#include <nlohmann/json.hpp>
#include <sstream>

#include "app/cli/printed_json.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

TEST_CASE("eval reports a decoded run") {
    const nlohmann::json result = printed_json("eval", {"--model",    "random",
                                                        "--set",      "loops=3",
                                                        "--set",      "block=parallel",
                                                        "--set",      "devices=2",
                                                        "--ids",      "5,31,7",
                                                        "--generate", "3",
                                                        "--tensor",   "pass2.layer1.resid_pre",
                                                        "--tensor",   "pass2.layer1.attn.out",
                                                        "--tensor",   "pass2.layer1.ffn.out",
                                                        "--tensor",   "pass2.layer1.resid_post"});
    CHECK(result["ids"] == nlohmann::json{5, 31, 7});
    const std::vector<double> logits = result["logits"];
    CHECK(result["generated"].size() == 3);
    CHECK(result["generated"][2] == std::max_element(logits.begin(), logits.end()) - logits.begin());
    CHECK(result["parameters"] == 2 * 45 * 32 + 32 + 2 * (4 * 32 * 32 + 2 * 32 * 128 + 32));
    CHECK(result["cache_bytes"] == 3 * 2 * 2 * 32 * 5 * 4);
    CHECK(result["all_reduces"] == 3 * 2);

    const auto last_token = [&](const std::string& name) {
        return result["tensors"]["pass2.layer1." + name].at(4).at(9).get<double>();
    };
    CHECK(result["tensors"]["pass2.layer1.ffn.out"].size() == 5);
    CHECK(last_token("resid_post") ==
          Approx(last_token("resid_pre") + last_token("attn.out") + last_token("ffn.out")).margin(1e-4));
}

TEST_CASE("Later arguments override earlier ones") {
    const ScratchFolder folder;
    const std::string scene = folder.write("scène.toml", "model = \"random\"\nloops = 2\nprompt = \"abc\"\n").string();
    CHECK(printed_json("eval", {scene})["cache_bytes"] == 2 * 2 * 2 * 32 * 3 * 4);
    CHECK(printed_json("eval", {scene, "--set", "loops=5", "--set", "loops=3", "--ids", "1"})["cache_bytes"] ==
          3 * 2 * 2 * 32 * 4);
    CHECK(printed_json("eval", {scene, "--ids", "9,9", "--prompt", "b"})["ids"] == nlohmann::json{1});
}

TEST_CASE("Bad input exits with 2, names the cause and prints no result") {
    using Words = std::vector<std::string>;
    const auto [arguments, cause] = GENERATE(table<Words, std::string>({
        {{"eval", "--model", "random", "--set", "width=7", "--set", "heads=3"}, "width=6"},
        {{"eval", "--model", "random", "--set", "loops=65"}, "64"},
        {{"eval", "--model", "random", "--set", "loops=99999999999999999999"}, "overflow"},
        {{"eval", "--model", "random", "--generate", "3000"}, "2,048"},
        {{"eval", "--model", "random", "--ids", "5,999"}, "999"},
        {{"eval", "--model", "random", "--ids", "5,x"}, "\"x\""},
        {{"eval", "--model", "six", "--prompt", "the cow"}, "\"cow\""},
        {{"eval", "--model", "six", "--prompt", ""}, "empty"},
        {{"eval", "--model", "six", "--tensor", "pass1.layer1.ffn.ou"}, "Did you mean"},
        {{"eval", "--model", "six", "--set", "edits=nothing[0,0,0]=1"}, "nothing"},
        {{"eval", "--model", "sixx"}, "Did you mean \"six\""},
        {{"eval", "--set", "loops"}, "KEY=VALUE"},
        {{"eval", "--nonsense"}, "--nonsense"},
        {{"eval", "absent.toml"}, "absent.toml"},
        {{"figure", "--panel", "head", "--out", "a.svg"}, "\"heads\""},
        {{"figure", "--panel", "heads", "--out", "a.gif"}, ".svg"},
        {{"export", "--tensor", "embed", "--out", "a.txt"}, ".npy"},
        {{"--screenshot", "a.png"}, "no display"},
        {Words{}, "blockscope eval"},
    }));
    const Outcome outcome = run_blockscope(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.errors, Contains(cause));
}

TEST_CASE("figure writes SVG with real text and no display") {
    const ScratchFolder folder;
    REQUIRE(run_blockscope({"figure", "--model", "six", "--panel", "heads", "--out", (folder / "heads.SVG").string()})
                .status == 0);
    CHECK_THAT(folder.read("heads.SVG"), Catch::StartsWith("<svg") && Contains(">2–3</text>") && Contains("untrained"));
}

TEST_CASE("Every command's help has an example") {
    const std::string overview = run_blockscope({"--help"}).out;
    std::istringstream listing(overview.substr(overview.find("Subcommands:\n") + 13));
    int commands = 0;
    for (std::string line; std::getline(listing, line) && !line.empty(); ++commands) {
        const std::string command = line.substr(2, line.find(' ', 2) - 2);
        const Outcome outcome = run_blockscope({command, "--help"});
        CHECK(outcome.status == 0);
        CHECK_THAT(outcome.out, Contains("Example:\n  blockscope " + command));
    }
    CHECK(commands >= 2);
}
