#include <nlohmann/json.hpp>

#include "app/cli/printed_json.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/program.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

nlohmann::json rewired(const std::string& checkpoint, const std::string& setting) {
    return printed_json("rewire",
                        {"--model", reference_checkpoint(checkpoint), "--set", setting, "--ids", "5,31,7,0,18,7"});
}

}  // namespace

TEST_CASE("rewire gives the losses of PyTorch's hooks, and so does the setting for one layer") {
    const auto reference = nlohmann::json::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/rewirings.json"));
    REQUIRE(reference.size() == 4);
    for (const auto& [name, expected] : reference.items()) {
        for (const std::string way : {"parallel", "twice", "skipped"}) {
            INFO(name << ", " << way);
            const bool makes_serial = name == "gptj" && way == "parallel";
            const nlohmann::json ours = rewired(name, (makes_serial ? "serial" : way) + "_layers=2");
            CHECK(ours["loss"].get<double>() == Approx(expected["loss"].get<double>()).margin(1e-4));
            CHECK(ours["scene_loss"].get<double>() == Approx(expected[way][1].get<double>()).margin(1e-4));
            CHECK_THAT(ours[way].get<std::vector<double>>(),
                       Catch::Approx(expected[way].get<std::vector<double>>()).margin(1e-4));
        }
    }
}

TEST_CASE("A rewiring that cannot be is refused with its cause") {
    const std::vector<std::array<std::string, 2>> cases{{"twice_layers=3", "has layer 3, but the model has 2 layers"},
                                                        {"twice_layers=0", "counted from 1"},
                                                        {"parallel_layers=2-1", "\"2-1\""},
                                                        {"skipped_layers=1,1-2", "more than once"},
                                                        {"skipped_layers=1-2", "no layer of the stack"},
                                                        {"ids=3", "two tokens or more"}};
    for (const auto& [setting, message] : cases) {
        const Outcome outcome = run_blockscope({"rewire", "--model", "serial", "--set", setting});
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, Contains(message));
    }
}
