#include "support/catch.h"
#include "ui/driver.h"

using blockscope::testing::Driver;

TEST_CASE("A learner completes a lesson, restarts and finds it complete", "[course]") {
    const std::string folder = BLOCKSCOPE_TEST_DIR "/app/course/samples";
    Driver window({folder});
    const auto answer = [&](const std::string& typed) {
        window.click("answer");
        window.press({"ctrl+a"});
        window.type(typed);
        window.press({"Return"});
    };
    const auto go_on = [&] {
        REQUIRE(window.shows("verdict: correct"));
        window.click("lesson Next");
    };
    window.click("Resume");
    CHECK(window.shows("lesson Skip"));
    CHECK_FALSE(window.shows("Loops +"));
    window.click("Parallel");
    window.click("lesson Next");

    CHECK(window.setting("block").empty());
    window.click("option A");
    CHECK(window.shows("verdict: wrong"));
    window.click("option B");
    go_on();

    // A change to the model moves no answer.
    window.click("page explore");
    window.click("Parallel");
    window.click("page lessons");
    CHECK(window.shows("Return"));
    answer("lots");
    CHECK(window.shows("verdict: unreadable"));
    window.click("Hint");
    answer("6");
    window.click("Return");
    CHECK(window.setting("block").empty());
    go_on();

    window.restart({folder});
    CHECK_FALSE(window.shows("complete: lesson-version-1"));
    window.click("Resume");
    CHECK(window.setting("lesson_step") == "shape");
    answer("4x6");
    go_on();

    const int pitch = window.place_of("column 1").first - window.place_of("column 0").first;
    for (const char* first : {"column 0", "column 2", "column 4"}) window.drag(first, pitch, 0);
    window.click("Check");
    go_on();

    const std::string order =
        blockscope::testing::run_blockscope({"exercise", "order", "--course", folder, "--solution"}).out;
    for (const char letter : order.substr(order.find("Solution: ") + 10)) {
        if (letter >= 'A' && letter <= 'D') window.click(std::string("option ") + letter);
    }
    window.click("Check");
    go_on();

    window.click("heads: cell=pass1.layer1.attn.scores[1,");
    window.click("Check");
    CHECK(window.shows("verdict: wrong"));
    answer("head 2, token 3, key 1");
    go_on();

    window.click("Solution");
    window.click("lesson Next");

    window.click("goal heads −");
    window.click("Check");
    go_on();

    CHECK_FALSE(window.shows("Serial"));
    window.click("option B");
    window.click("lesson Finish");

    window.restart({folder});
    CHECK(window.shows("complete: lesson-version-1"));
    window.click("Profile");
    window.click("new profile");
    window.type("Second");
    window.press({"Return"});
    CHECK_FALSE(window.shows("complete: lesson-version-1"));
    window.click("Practise");
    CHECK(window.shows("lesson Skip"));
    window.click("lesson Glossary");
    CHECK(window.shows("look up"));
}

TEST_CASE("The tour is offered until it is taken or declined", "[course]") {
    Driver window;
    window.click("Take the tour");
    CHECK(window.setting("lesson") == "tour");
    window.restart({"--model", "six"});
    CHECK(window.setting("page").empty());
    CHECK_FALSE(window.shows("Take the tour"));
}

TEST_CASE("A right answer opens its proof with the panels that show it", "[course]") {
    Driver window({"--set", "page=lessons", "--set", "lesson=7", "--set", "lesson_step=who"});
    window.click("answer");
    window.type("0");
    window.press({"Return"});
    REQUIRE(window.shows("verdict: wrong"));
    CHECK(window.setting("mute").empty());
    // The box keeps the keyboard, and what is typed replaces the wrong answer.
    window.type("1");
    window.press({"Return"});
    REQUIRE(window.shows("verdict: correct"));
    CHECK(window.setting("mute") == "layer3.attn");
    window.click("lesson Reset");
    CHECK(window.setting("mute") == "layer3.attn");
    window.click("Another one");
    CHECK(window.setting("mute").empty());
}

TEST_CASE("A step that needs an accuracy opens once that is measured", "[course]") {
    Driver window({"--set", "page=lessons", "--set", "lesson=12", "--set", "lesson_step=against"});
    window.click("lesson Next");
    window.wait_for("option C");
    window.click("option C");
    CHECK(window.shows("verdict: correct"));
}
