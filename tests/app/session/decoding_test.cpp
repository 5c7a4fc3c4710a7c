#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/session/compare/comparison.h"
#include "app/session/runs/narration.h"
#include "app/session/session.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/fixtures.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

/// The tiny GPT-2, which transformers decodes as 11, 4, 4, 11, 11, with end tokens of the test's choosing.
class EndingModel {
public:
    EndingModel(const std::string& in_config, const std::string& generation_config) {
        const std::filesystem::path original = reference_checkpoint("gpt2");
        std::filesystem::copy(original / "model.safetensors", folder_.path);
        folder_.write("config.json",
                      R"({"eos_token_id": )" + in_config + "," + read_text_file(original / "config.json").substr(1));
        if (!generation_config.empty()) folder_.write("generation_config.json", generation_config);
    }

    std::string path() const { return folder_.path.string(); }
    Scene scene() const { return Scene({{"model", path()}, {"ids", "5,31,7,0,18,7"}, {"generate", "5"}}); }

private:
    ScratchFolder folder_;
};

/// Three tokens with probabilities 1/7, 2/7 and 4/7 after the last of the prompt, and five with next to none.
Scene scene_of_sevenths() {
    std::string edits = "logits[0,3,0]=0; logits[0,3,1]=0.693147; logits[0,3,2]=1.386294";
    for (int id = 3; id < 8; ++id) edits += fmt::format("; logits[0,3,{}]=-30", id);
    return Scene({{"model", "six"}, {"edits", edits}});
}

}  // namespace

TEST_CASE("Decoding stops after an end token of generation_config.json, or else of config.json") {
    using Ids = std::vector<Index>;
    const auto [in_config, generation_config, chosen] = GENERATE(table<std::string, std::string, Ids>({
        {"4", "", {11, 4}},
        {"[30, 11]", "", {11}},
        {"11", R"({"eos_token_id": 4})", {11, 4}},
        {"11", R"({"eos_token_id": [30, 4]})", {11, 4}},
        {"4", R"({"eos_token_id": null})", {11, 4}},
        {"4", "\xEF\xBB\xBF{}\r\n", {11, 4}},
        {"null", "", {11, 4, 4, 11, 11}},
        {"50256", "", {11, 4, 4, 11, 11}},
        // It is the prompt's last token, which ends nothing.
        {"7", "", {11, 4, 4, 11, 11}},
    }));
    CAPTURE(in_config, generation_config);
    const Session session(EndingModel(in_config, generation_config).scene());
    CHECK(session.run()->chosen == chosen);
    CHECK(session.run()->graph().calls.size() == chosen.size());
    CHECK(session.run()->why_finished().empty() == (chosen.size() == 5));
}

TEST_CASE("An end token that is no id is refused with its file") {
    CHECK_THROWS_WITH(Session(EndingModel("4", R"({"eos_token_id": ["</s>"]})").scene()),
                      Contains("generation_config.json") && Contains("eos_token_id"));
}

TEST_CASE("Stopping at the end can be turned off and on again") {
    const EndingModel model("4", "");
    Session session(model.scene());
    CHECK(context_caveat(session.view()).empty());
    session.apply({{"stop_at_end", "off"}});
    session.wait();
    CHECK(session.run()->chosen.size() == 5);
    CHECK_THAT(context_caveat(session.view()), Contains("ended its text with token 8"));
    session.apply({{"call", "5"}, {"step", "logits"}});
    session.apply({{"stop_at_end", "on"}});
    session.wait();
    CHECK(session.run()->chosen.size() == 2);
    CHECK(session.view().focus.call == 1);
}

TEST_CASE("The runs that one is compared with make as many calls as it does, whichever ends first") {
    const EndingModel model("4", "");
    const std::string forced = "logits[0,5,4]=99";
    const std::string never = "logits[0,6,4]=-99; logits[0,7,4]=-99; logits[0,8,4]=-99; logits[0,9,4]=-99";
    const auto [changes, calls] = GENERATE_COPY(table<Changes, std::size_t>({
        {{{"edits", forced}, {"compare", "edits="}}, 1},
        {{{"edits", never}, {"compare", "edits="}}, 5},
        {{{"compare", "edits=" + forced}}, 2},
    }));
    const Session session(model.scene().with(changes));
    const Run& run = *session.run();
    CHECK(run.chosen.size() == calls);
    CHECK(run.with_b->other->chosen.size() == calls);
    if (run.with_baseline) CHECK(run.with_baseline->other->chosen.size() == calls);
    for (const char* figure : {"compare", "differences", "interventions"})
        CHECK_NOTHROW(panel_drawing(Fonts(), figure, session.view(), {1200, 600}));
}

TEST_CASE("eval reports the call that chose the end token, and what that token was drawn from") {
    const EndingModel model("4", "");
    const auto evaluate = [&](const std::string& generate, const std::string& setting) {
        return nlohmann::json::parse(
            run_blockscope({"eval", "--json", "--model", model.path(), "--ids", "5,31,7,0,18,7", "--generate", generate,
                            "--set", "temperature=2", "--set", "top_k=1", "--set", setting})
                .out);
    };
    const nlohmann::json ended = evaluate("5", "stop_at_end=on");
    CHECK(ended["generated"] == nlohmann::json{11, 4});
    CHECK(ended["probabilities"][4] == 1);
    CHECK(ended == evaluate("2", "stop_at_end=off"));
    CHECK(evaluate("5", "stop_at_end=off")["generated"] == nlohmann::json{11, 4, 4, 11, 11});

    const nlohmann::json greedy = evaluate("1", "temperature=0");
    const auto at = [&](const char* key, int id) { return greedy[key][id].get<double>(); };
    CHECK(at("probabilities", 3) / at("probabilities", 11) == Approx(std::exp(at("logits", 3) - at("logits", 11))));
}

TEST_CASE("The bars show the distribution that is drawn from") {
    const auto [changes, first, second] = GENERATE(table<Changes, std::string, std::string>({
        {{{"top_k", "1"}}, "57.1%", "28.6%"},
        // 16/21 and 4/21
        {{{"temperature", "0.5"}}, "76.2%", "19.0%"},
        {{{"temperature", "1"}, {"top_k", "2"}}, "66.7%", "33.3%"},
        {{{"temperature", "0.5"}, {"top_p", "0.9"}}, "80.0%", "20.0%"},
    }));
    const Session session(scene_of_sevenths().with(changes).with({{"compare", "head_mode=loop"}}));
    for (const char* figure : {"output", "differences", "interventions"}) {
        CAPTURE(figure);
        CHECK_THAT(text_of(panel_drawing(Fonts(), figure, session.view(), {1200, 900})),
                   Contains(first) && Contains(second));
    }
}

TEST_CASE("A shift common to all logits changes no push in the residual panel") {
    const auto panel_text = [](double shift) {
        const Session plain(Scene(Changes{{"model", "six"}}));
        const TensorView& head = plain.run()->trace()[plain.view().graph().find(0, "head.weight").value()];
        std::string edits;
        for (Index id = 0; id < 8; ++id)
            edits += fmt::format("head.weight[0,1,{}]={};", id, head.at({0, 1, id}) + shift);
        const Session shifted(plain.scene().with({{"edits", edits}}));
        return std::pair(shifted.run()->inference.logits()[0],
                         text_of(panel_drawing(Fonts(), "residual", shifted.view(), {900, 500})));
    };
    const auto [logit, text] = panel_text(0);
    const auto [shifted_logit, shifted_text] = panel_text(50);
    CHECK(std::abs(shifted_logit - logit) > 5);
    CHECK(shifted_text == text);
}
