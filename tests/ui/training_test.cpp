#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;

TEST_CASE("The wiring controls go to the twin, or keep the weights and retrain") {
    Driver window({"--model", "xor-serial", "--prompt", "1 1 ="});
    window.click("Parallel");
    CHECK(window.setting("model") == "xor-parallel");
    CHECK(window.setting("prompt") == "1 1 =");
    window.click("Keep these weights");
    CHECK(window.setting("model") == "xor-serial");
    CHECK(window.setting("block") == "parallel");
    window.click("Take the twin");
    CHECK(window.setting("model") == "xor-parallel");
    CHECK(window.setting("block").empty());

    window.press({"l"});
    CHECK(window.setting("loops") == "2");
    CHECK_FALSE(window.shows("Take the twin"));
    window.click("Retrain");
    CHECK(window.setting("train_set") == "block=parallel, loops=2");
    window.wait_for("open run 1");
    window.click("open run 1");
    CHECK(window.setting("model") == "run-1");
    CHECK(window.setting("prompt") == "1 1 =");
    CHECK_FALSE(window.shows("Retrain"));

    window.wait_for_file("home/.local/share/blockscope/last-scene.toml", "run-1");
    window.restart();
    CHECK(window.state("problem").empty());
    CHECK(window.setting("model").ends_with("run-1"));
    window.click("page compare");
    window.click("page train");
    window.click("delete run 1");
    window.click("Delete it");
    CHECK_FALSE(window.shows("open run 1"));
    CHECK(window.setting("model").empty());
}

TEST_CASE("A user trains on a text file, pauses, cancels and saves") {
    Driver window({"--set", "page=train", "--set", "train_task=text"});
    std::string text;
    for (int i = 0; i < 40; ++i) text += "the cat sat on the mat\n";
    window.folder().write("home/cat.txt", text);
    window.folder().write("home/empty.txt", "");
    window.click("train own text");
    window.click("dialog home");
    window.click("dialog entry empty.txt");
    window.click("dialog confirm");
    CHECK(window.shows("dialog message: Cannot train on empty.txt"));
    window.type("~/cat.txt");
    window.press({"Return"});
    CHECK(window.setting("train_text") == (window.folder() / "home/cat.txt").string());

    window.click("setting train_steps");
    window.type("1000000");
    window.press({"Return"});
    window.click("Start training");
    window.click("train pause");
    CHECK(window.shows("train resume"));
    window.click("train cancel");
    window.wait_for("Start training");
    CHECK_FALSE(window.shows("open run 1"));

    window.click("train layers −");
    window.click("setting train_steps");
    window.type("5");
    window.click("Start training");
    window.wait_for("save run 2");
    window.click("save run 2");
    window.type("mine");
    window.press({"Return"});
    CHECK_THAT(window.folder().read("home/mine/config.json"),
               Catch::Contains("\"layers\": 1") && Catch::Contains("\"steps\": 5"));
    window.click("save run 2");
    window.type("mine");
    window.press({"Return"});
    CHECK(window.shows("dialog message: mine is there already"));
    window.press({"Escape"});
    CHECK_FALSE(window.shows("dialog name"));
}

TEST_CASE("The page says why the text that a scene names is refused") {
    const blockscope::ScratchFolder folder;
    const std::string text = folder.write("long.txt", std::string(200'000, 'a') + "\x01");
    Driver window({"--set", "page=train", "--set", "train_task=text", "--set", "train_text=" + text});
    window.wait_for("train trouble: Cannot train on long.txt");
    window.click("train built-in text");
    CHECK_FALSE(window.shows("train trouble"));
}

TEST_CASE("An experiment is chosen, run again and cancelled") {
    Driver window({"--set", "page=experiments"});
    window.click("experiments: experiment=loops");
    CHECK(window.setting("experiment") == "loops");
    window.click("Run again");
    window.click("experiment cancel");
    window.wait_for("Run again");
    CHECK(window.shows("Recorded"));
}
