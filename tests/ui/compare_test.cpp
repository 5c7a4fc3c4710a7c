#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;

TEST_CASE("A user compares two wirings, clicks on B's side, edits B and swaps", "[compare]") {
    Driver window({"--model", "xor-serial", "--set", "page=compare"});
    window.click("compare: compare=block=parallel");
    CHECK(window.setting("compare_weights") == "twin");
    window.click("differences: compare_weights=same");
    window.click("differences: step=pass1.layer1.ffn.norm cell=");
    CHECK(window.state("cursor") == "pass1.layer1.ffn.norm");
    window.click("compare B: step=pass1.layer1.attn.o");
    CHECK(window.state("cursor") == "pass1.layer1.attn.o");

    window.click("compare: edit_b=on");
    window.click("B loops");
    window.type("2");
    window.press({"Return"});
    window.click("Done");
    CHECK(window.setting("compare") == "block=parallel; loops=2");
    window.click("compare: block=parallel loops=2");
    CHECK(window.setting("loops") == "2");
    window.press({"ctrl+z"});
    CHECK(window.setting("loops").empty());
}

TEST_CASE("A user mutes a head, scales a norm, edits a number and clears it all", "[compare]") {
    Driver window({"--model", "six", "--set", "page=intervene", "--set", "cell=embed[0,1,2]"});
    window.click("interventions: mute=layer1.attn.head2");
    window.click("interventions: gains=layer1.ffn.norm=2");
    window.click("cell value");
    window.type("1.5");
    window.press({"Return"});
    window.click("edit: edits=embed[0,1,2]=3");
    CHECK(window.setting("edits") == "embed[0,1,2]=3");
    window.click("cell value");
    window.type("much");
    window.press({"Return"});
    CHECK_THAT(window.state("problem"), Catch::Contains("much"));
    window.press({"Escape"});

    window.click("Clear interventions");
    CHECK_FALSE(window.shows("Clear interventions"));
    window.press({"ctrl+z"});
    CHECK(window.setting("mute") == "layer1.attn.head2");
    CHECK(window.setting("gains") == "layer1.ffn.norm=2");
}
