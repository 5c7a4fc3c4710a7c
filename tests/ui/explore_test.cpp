#include <chrono>
#include <thread>

#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;

TEST_CASE("A user switches the block, adds a loop, steps, decodes and inspects a cell") {
    Driver window({"--model", "six", "--set", "page=panels"});
    window.click("Parallel");
    CHECK(window.setting("block") == "parallel");
    window.click("Loops +");
    CHECK(window.setting("loops") == "2");

    window.press({"Home", "Right", "Right", "Right", "Right", "Right"});
    CHECK(window.state("cursor") == "pass1.layer1.attn.q");
    window.press({"shift+Right"});
    CHECK(window.state("cursor") == "pass1.layer1.resid_post");
    window.click("Back");
    window.click("Serial");
    CHECK(window.state("cursor") == "pass1.layer1.ffn.down");

    // 2 passes × (K and V) × 6 columns, for 4 tokens and then 5.
    CHECK(window.state("cached_values") == "96");
    window.click("Next token");
    CHECK(window.state("cached_values") == "120");

    window.click("heads: cell=pass2.layer1.attn.pattern[1,");
    CHECK(window.state("cell") == "pass2.layer1.attn.pattern[1,4,2]@2");
    CHECK(window.setting("head") == "2");
    window.click("inspector: cell=pass2.layer1.attn.pattern[1,4,2]@2 > pass2.layer1.attn.scores[1,4,2]");
    CHECK(window.state("cell") == "pass2.layer1.attn.scores[1,4,2]@2");

    window.press({"ctrl+z", "ctrl+z"});
    CHECK(window.setting("block") == "parallel");
    window.press({"ctrl+y"});
    CHECK(window.setting("block") == "serial");
}

TEST_CASE("An impossible setting and an unknown token are explained, and mended with one click") {
    Driver window({"--model", "six", "--set", "page=panels"});
    window.click("All settings");
    window.wheel("setting block", -5);
    window.click("setting width");
    window.type("7");
    window.press({"Return"});
    CHECK_THAT(window.state("problem"), Catch::Contains("7 columns") && Catch::Contains("3 heads"));
    CHECK(window.setting("width").empty());
    window.click("fix width=9");
    CHECK(window.setting("width") == "9");
    window.click("Close");

    window.click("prompt");
    window.press({"ctrl+a"});
    window.type("the cow sat");
    CHECK_THAT(window.state("problem"), Catch::Contains("\"cow\""));
    window.click("token 2");
    CHECK(window.setting("prompt") == "the dog sat");
    CHECK(window.state("problem").empty());
}

TEST_CASE("Panels zoom, resize and maximise, the timeline scrubs, and the window then sleeps") {
    Driver window({"--model", "six", "--set", "page=panels"});
    window.wheel("dataflow: step=pass1.layer1.attn.scores", 3);
    CHECK(std::stod(window.setting("zoom")) == Approx(1.728).margin(0.01));
    const std::string pan = window.setting("pan");
    window.drag("dataflow: step=pass1.layer1.attn.scores", 0, -60);
    CHECK(window.setting("pan") != pan);

    const int gap = window.place_of("gap right of dataflow").first;
    window.drag("gap right of dataflow", 50, 0);
    CHECK(window.place_of("gap right of dataflow").first == Approx(gap + 50).margin(2));
    window.click("heads: maximised=heads");
    CHECK_FALSE(window.shows("dataflow:"));
    window.press({"Escape"});
    CHECK(window.shows("dataflow:"));

    window.drag("timeline", -600, 0);
    CHECK(window.state("cursor") == "tokens");
    window.press({"ctrl+equal", "ctrl+equal"});
    CHECK(window.shows("tab heads"));

    // It wakes once more to keep the scene for next time, and must then draw nothing for a whole second.
    bool slept = false;
    for (int tries = 0; tries < 10 && !slept; ++tries) {
        const std::string frames = window.state("frames");
        std::this_thread::sleep_for(std::chrono::seconds(1));
        window.refresh();
        slept = window.state("frames") == frames;
    }
    CHECK(slept);
}

TEST_CASE("A large window is enlarged, and its residual table scrolls to the cursor's layer") {
    Driver window({"--model", "random", "--set", "layers=24", "--set", "page=panels"}, "1920x1080");
    // The title row's middle is 18 points from the top.
    CHECK(window.place_of("page explore").second == Approx(18 * 1.25).margin(1));
    window.press({"Home"});
    CHECK(window.shows("residual: step=pass1.layer1.resid_mid"));
    CHECK_FALSE(window.shows("residual: step=pass1.layer24.resid_mid"));
    window.press({"End"});
    CHECK(window.shows("residual: step=pass1.layer24.resid_mid"));
    CHECK_FALSE(window.shows("residual: step=pass1.layer1.resid_mid"));
}
