#include "support/catch.h"
#include "support/driver.h"
#include "support/sample_lesson.h"

using blockscope::testing::Driver;

TEST_CASE("A learner completes a lesson, restarts and finds it complete", "[course]") {
    Driver window({blockscope::testing::sample_course});
    complete_sample_lesson(window);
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
    window.click("start: page=explore");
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
