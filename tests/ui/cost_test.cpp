#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;

TEST_CASE("A user costs a real model, overlays another and opens a miniature", "[cost]") {
    Driver window({"--model", "six", "--set", "page=cost"});
    window.click("catalogue: cost_model=ouro-2.6b");
    window.click("cost: cost_loops=5");
    window.click("cost: cost_context=16384");
    window.click("cost: cost_cache=last");
    window.click("catalogue: cost_overlay=llama-3-8b");
    CHECK(window.setting("cost_model") == "ouro-2.6b");
    CHECK(window.setting("cost_loops") == "5");
    CHECK(window.setting("cost_overlay") == "llama-3-8b");
    CHECK(window.setting("loops").empty());

    window.click("catalogue: catalogue_filter=parallel");
    CHECK_FALSE(window.shows("catalogue: cost_model=gpt2"));
    window.click("catalogue: cost_model=gpt-j-6b");
    CHECK(window.setting("cost_loops").empty());
    CHECK(window.setting("cost_context") == "16384");

    window.click("catalogue: model=mini-gpt-j-6b");
    CHECK(window.setting("model") == "mini-gpt-j-6b");
    CHECK(window.setting("page").empty());
    window.click("What it leaves out");
    CHECK(window.setting("maximised") == "catalogue");
    window.press({"ctrl+z"});
    CHECK(window.setting("model") == "six");
}

TEST_CASE("The badge shows only beside what the weights compute", "[cost]") {
    Driver window({"--model", "six"}, "1600x900");
    CHECK(window.shows("badge: Untrained"));
    window.click("page hardware");
    CHECK(window.shows("badge: Untrained"));
    window.click("hardware schedule");
    CHECK_FALSE(window.shows("badge"));
    window.click("page cost");
    CHECK_FALSE(window.shows("badge"));

    const auto lesson = window.folder().write("a.md",
                                              "# A\n## Words\n```toml step\npanels = []\n```\nOne.\n## Figure\n```toml "
                                              "step\npanels = ['heads']\nscene = { model = 'six' }\n```\nTwo.\n");
    window.restart({lesson.string()});
    CHECK_FALSE(window.shows("badge"));
    window.click("lesson Next");
    CHECK(window.shows("badge: Untrained"));
}
