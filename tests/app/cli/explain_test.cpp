#include <nlohmann/json.hpp>

#include "app/cli/printed_json.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/program.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

void check_grid(const nlohmann::json& ours, const nlohmann::json& theirs) {
    REQUIRE(ours.size() == theirs.size());
    for (std::size_t row = 0; row < ours.size(); ++row)
        CHECK_THAT(ours[row].get<std::vector<double>>(),
                   Catch::Approx(theirs[row].get<std::vector<double>>()).margin(1e-4));
}

}  // namespace

TEST_CASE("explain gives the lens, attribution and sweeps of PyTorch's hooks") {
    const auto reference = nlohmann::json::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/explanations.json"));
    const std::string arrangement = GENERATE("head_mode=batched", "head_mode=loop", "devices=2");
    REQUIRE(reference["models"].size() == 6);
    for (const auto& [name, expected] : reference["models"].items()) {
        INFO(name << " with " << arrangement);
        const nlohmann::json ours = printed_json(
            "explain", {"--model", reference_checkpoint(name), "--set", arrangement, "--ids", reference["ids"].dump(),
                        "--source-ids", reference["source_ids"].dump(), "--answer", reference["answer"].dump(),
                        "--against", reference["against"].dump(), "--ablate"});
        for (const char* key : {"metric", "source_metric"})
            CHECK(ours[key].get<double>() == Approx(expected[key].get<double>()).margin(1e-4));
        CHECK(ours["lens"] == expected["lens"]);
        check_grid(ours["patching"]["resid_pre"], expected["resid_pre"]);
        check_grid(ours["patching"]["heads"], expected["heads"]);
        check_grid(ours["ablation"]["heads"], expected["ablation"]);
        double sum = 0;
        for (const nlohmann::json& part : ours["attribution"]) {
            sum += part["value"].get<double>();
            if (expected.contains("attribution"))
                CHECK(part["value"].get<double>() ==
                      Approx(expected["attribution"].at(part["part"].get<std::string>()).get<double>()).margin(1e-4));
        }
        CHECK(sum == Approx(expected["metric"].get<double>()).margin(1e-4));
        CHECK(ours["attribution"].size() == 2 + expected["heads"].size() * (expected["heads"][0].size() + 1));
    }
}

TEST_CASE("A scene with a patch has the logits of that cell of the sweep") {
    const std::vector<std::string> scene{"--model", "english-looped", "--set",
                                         "source_prompt=Mary and John went to the park. Mary gave a ball to"};
    const auto with = [&](const std::string& command, std::vector<std::string> words) {
        words.insert(words.end(), scene.begin(), scene.end());
        return printed_json(command, words);
    };
    const nlohmann::json swept = with("explain", {"--answer", "41", "--against", "49"})["patching"];
    const auto difference = [&](const std::string& site) {
        const std::vector<double> logits = with("eval", {"--set", "patch=" + site})["logits"];
        return logits[41] - logits[49];
    };
    CHECK(difference("pass3.layer1.attn.head2") == Approx(swept["heads"][2][1].get<double>()).margin(1e-4));
    CHECK(difference("PASS2.layer1.resid_pre.token9") == Approx(swept["resid_pre"][1][8].get<double>()).margin(1e-4));
}

TEST_CASE("explain and patches name what is wrong with what they are given") {
    using Words = std::vector<std::string>;
    const auto [more, cause] = GENERATE(table<Words, std::string>(
        {{{"--answer", "8"}, "--answer is 8, but this model's ids run from 0 to 7"},
         {{"--answer", "1", "--against", "80"}, "--against is 80"},
         {{"--answer", "1", "--source-prompt", "the dog ran"},
          "has 4: the | cat | sat | on\nThe source prompt has 3: the | dog | ran"},
         {{"--answer", "1", "--source-prompt", "the cow sat on"}, "source prompt cannot be read"},
         {{"--answer", "1", "--source-ids", "0,1,2,9"}, "source prompt has token id 9"},
         {{"--answer", "1", "--source-ids", "0,1,2,3", "--source-prompt", "the"}, "not both"},
         {{"--answer", "1", "--set", "patch=layer1.attn.head1"}, "set source_prompt too"},
         {{"--answer", "1", "--ablate", "--set", "layers=100", "--set", "loops=41"}, "over the limit of 12,000"}}));
    Words words{"explain", "--model", "six"};
    words.insert(words.end(), more.begin(), more.end());
    const Outcome outcome = run_blockscope(words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, Contains(cause));
}
