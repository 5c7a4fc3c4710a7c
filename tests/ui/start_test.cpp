#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;

TEST_CASE("A newcomer changes the sentence, rewires the model, watches it work and looks inside") {
    Driver window({}, "1366x768");
    CHECK(window.setting("page") == "start");
    CHECK(window.setting("model") == "english-serial");
    window.click("start: token=9");
    window.click("start: prompt=Mary and John went to the park . Mary gave");
    window.click("Looped");
    CHECK(window.setting("model") == "english-looped");
    window.click("Add this word");
    CHECK(window.setting("prompt") == "Mary and John went to the park . Mary gave a ball to John");

    window.click("Type your own");
    window.press({"ctrl+a"});
    window.type("the dogz near the cat");
    CHECK_THAT(window.state("problem"), Catch::Contains("nearest are: dog dogs"));
    window.click("token 60");
    CHECK(window.setting("prompt") == "the dogs near the cat");
    window.click("Done typing");

    window.click("Play it slowly");
    CHECK_FALSE(window.setting("step").empty());
    CHECK_FALSE(window.shows("start: prompt="));
    window.click("Play it slowly");
    CHECK(window.setting("step").empty());

    window.click("start: page=explore");
    CHECK(window.setting("prompt") == "the dogs near the cat");
    CHECK(window.shows("output:"));
    CHECK_FALSE(window.shows("heads:"));
    window.click("dataflow: step=pass3.layer1.attn.scores");
    CHECK(window.shows("heads:"));
    CHECK_FALSE(window.shows("output:"));
    window.click("page panels");
    CHECK(window.shows("output:"));
}

TEST_CASE("The Start tab opens the English model, and Undo brings the other back") {
    Driver window({"--model", "six", "--set", "block=parallel"});
    window.click("page start");
    CHECK(window.setting("model") == "english-serial");
    window.click("Undo");
    CHECK(window.setting("block") == "parallel");
}

TEST_CASE("Three clicks lead to the heads that matter, and a notice does not move them") {
    Driver window({"--model", "english-serial"}, "1366x768");
    window.click("page why");
    window.click("tab ablation");
    // A row of the list, which holds ten of the twelve heads. The map's own place is its middle, between two cells.
    const std::string cell = "ablation: mute=pass1.layer1.attn.head";
    window.wait_for(cell);
    const auto place = window.place_of(cell);
    window.click(cell);
    CHECK_THAT(window.setting("mute"), Catch::StartsWith("pass1.layer1.attn.head"));
    CHECK(window.shows("Clear interventions"));
    window.click_again();
    CHECK(window.setting("mute").empty());
    CHECK(window.place_of(cell) == place);

    window.click("tab patching");
    window.click("source_prompt");
    window.press({"ctrl+a"});
    window.type("Anna and John went to the park . John gave a ball to");
    window.click("patching: patch=pass1.layer3.attn.head");
    CHECK(window.place_of("tab lens").second < window.place_of("See it in all six panels").second - 30);
    window.click("See it in all six panels");
    CHECK_THAT(window.setting("patch"), Catch::StartsWith("pass1.layer3.attn.head"));
    CHECK(window.shows("residual:"));
}

TEST_CASE("A second click in one place takes a first mute back") {
    Driver window({"--model", "cups-4", "--set", "page=intervene"}, "1366x768");
    window.click("interventions: mute=layer1.attn.head2");
    CHECK(window.setting("mute") == "layer1.attn.head2");
    window.click_again();
    CHECK(window.setting("mute").empty());
}
