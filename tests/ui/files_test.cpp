#include "support/catch.h"
#include "support/forms.h"

using blockscope::testing::Driver;
using Catch::Contains;

TEST_CASE("A scene is saved, copied, pasted and reopened, and the last one returns after a kill") {
    Driver window({"--model", "six"});
    window.press({"p", "ctrl+s"});
    answer_dialog(window, "wired.toml");
    CHECK_THAT(window.folder().read("home/wired.toml"), Contains("block = \"parallel\""));

    window.press({"l", "ctrl+c", "l"});
    CHECK(window.setting("loops") == "3");
    window.press({"ctrl+v"});
    CHECK(window.setting("loops") == "2");

    window.wait_for_file("home/.local/share/blockscope/last-scene.toml", "loops = 2");
    window.restart();
    CHECK(window.setting("model") == "six");
    CHECK(window.setting("loops") == "2");

    window.click("File");
    window.click("File:     wired.toml");
    CHECK(window.setting("loops").empty());
    CHECK(window.setting("block") == "parallel");
}

TEST_CASE("A panel and a tensor are exported from the window") {
    Driver window({"--model", "six"});
    for (const auto& [format, file] : {std::pair{"SVG…", "flow.svg"}, {"PNG…", "flow.png"}, {"CSV…", "odds.csv"}}) {
        window.press({"ctrl+e"});
        window.click(format);
        answer_dialog(window, file);
        window.wait_for("receipt: Saved " + (window.folder() / "home" / file).string());
    }
    CHECK_THAT(window.folder().read("home/flow.svg"), Contains(">Attention out</text>"));
    // A PNG's width is the big-endian number at byte 16: 2,200 at the default scale.
    CHECK(window.folder().read("home/flow.png").substr(16, 4) == std::string("\0\0\x08\x98", 4));
    CHECK_THAT(window.folder().read("home/odds.csv"), Contains("token,text,id 0") && Contains("\n4,on,0."));
}

TEST_CASE("An export that cannot be written says why, and the window stays up", "[saving]") {
    Driver window({"--model", "six"});
    window.press({"ctrl+e"});
    window.click("CSV…");
    answer_dialog(window, "absent/odds.csv");
    window.wait_for("Dismiss");
    CHECK_THAT(window.state("problem"), Contains("odds.csv cannot be written: its folder does not exist"));
}

TEST_CASE("Collected steps outlive the window", "[present]") {
    Driver window({"--model", "six"});
    const std::string kept = "home/.local/share/blockscope/collected.json";
    std::filesystem::create_directories((window.folder() / kept).parent_path());
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/samples/collected-v1.json", window.folder() / kept);
    window.restart({"--model", "six", "--set", "loops=3"});
    window.press({"ctrl+d"});
    window.wait_for_file(kept, "loops = 3");

    window.restart({"--model", "random"});
    window.click("File");
    window.click("File: Show the demonstration");
    window.click("collected 2");
    CHECK(window.setting("loops") == "3");
    window.click("collected 1");
    CHECK(window.setting("block") == "parallel");
    window.click("Save demonstration");
    answer_dialog(window, "mine.md");
    CHECK_THAT(window.folder().read("home/mine.md"), Contains("# Wiring") && Contains("Both read one norm."));
}

TEST_CASE("A scene is copied as a link, and a pasted link opens with the bars", "[link]") {
    Driver window({"--model", "six", "--set", "block=parallel"});
    window.click("File");
    window.click("File: Copy link");
    CHECK(window.clipboard() == "blockscope.html#model=six&block=parallel");
    window.paste("https://example.org/blockscope.html#model=six&loops=3&embed=on");
    CHECK(window.setting("loops") == "3");
    CHECK(window.setting("block").empty());
    CHECK(window.shows("File"));
    window.paste("blockscope.html#model=six&lopps=2");
    CHECK_THAT(window.state("problem"), Contains("The link cannot be opened") && Contains("lopps"));
    CHECK(window.setting("loops") == "3");
}
