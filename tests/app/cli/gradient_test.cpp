#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/fixtures.h"
#include "support/program.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

TEST_CASE("eval --gradient equals PyTorch's autograd, before and after a step of its optimisers") {
    const auto reference = nlohmann::json::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/gradients.json"));
    REQUIRE(reference.size() == 13);
    for (const nlohmann::json& expected : reference) {
        std::vector<std::string> arguments{
            "eval",  "--model",       reference_checkpoint(expected["checkpoint"].get<std::string>()),
            "--ids", "5,31,7,0,18,7", "--json"};
        for (const std::string& setting : expected["settings"].get<std::vector<std::string>>())
            arguments.insert(arguments.end(), {"--set", setting});
        arguments.emplace_back("--gradient");
        for (const auto& gradient : expected["gradients"].items()) arguments.push_back(gradient.key());
        const Outcome outcome = run_blockscope(arguments);
        INFO(expected["checkpoint"] << expected["settings"] << outcome.errors);
        REQUIRE(outcome.status == 0);

        const auto ours = nlohmann::json::parse(outcome.out);
        CHECK(ours["loss"].get<double>() == Approx(expected["loss"].get<double>()).margin(1e-4));
        for (const auto& [name, rows] : expected["gradients"].items()) {
            INFO(name);
            for (std::size_t row = 0; row < rows.size(); ++row) {
                CHECK_THAT(ours["gradients"][name][row].get<std::vector<double>>(),
                           Catch::Approx(rows[row].get<std::vector<double>>()).margin(1e-4));
            }
        }
    }
}

TEST_CASE("A gradient that cannot be had is refused with its cause") {
    const std::vector<std::array<std::string, 3>> cases{{"ids=3", "embed", "two tokens or more"},
                                                        {"seed=2", "tokens", "tokens has no gradient"},
                                                        {"seed=2", "embedd", "Did you mean"},
                                                        {"edits=embed[0,0,0]=1", "embed", "not taken through an edit"},
                                                        {"snapshot=2", "embed", "no snapshots"}};
    for (const auto& [setting, tensor, message] : cases) {
        const Outcome outcome = run_blockscope({"eval", "--model", "serial", "--set", setting, "--gradient", tensor});
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, Contains(message));
    }
}

TEST_CASE("A branch has its gradient where the block adds both as one") {
    const auto gradient = [](const std::string& setting) {
        const Outcome outcome = run_blockscope(
            {"eval", "--model", "parallel", "--set", setting, "--gradient", "pass1.layer1.attn.out", "--json"});
        REQUIRE(outcome.status == 0);
        return nlohmann::json::parse(outcome.out)["gradients"]["pass1.layer1.attn.out"][1].get<std::vector<double>>();
    };
    for (const std::string setting : {"devices=2", "projection=fully-fused"})
        CHECK_THAT(gradient(setting), Catch::Approx(gradient("devices=1")).margin(1e-5));
}

TEST_CASE("Asking for a gradient leaves the decoding as it was") {
    std::vector<std::string> arguments{"eval", "--model", "looped", "--ids", "1,2,3", "--generate", "3", "--json"};
    const auto plain = nlohmann::json::parse(run_blockscope(arguments).out);
    arguments.insert(arguments.end(), {"--gradient", "embed", "--gradient", "logits"});
    auto with_gradients = nlohmann::json::parse(run_blockscope(arguments).out);
    CHECK(with_gradients["gradients"]["embed"].size() == 3);
    CHECK(with_gradients.erase("gradients") + with_gradients.erase("loss") == 2);
    CHECK(with_gradients == plain);
}
