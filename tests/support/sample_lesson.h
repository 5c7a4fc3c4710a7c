#pragma once

#include "support/catch.h"
#include "support/forms.h"

namespace blockscope::testing {

constexpr const char* sample_course = BLOCKSCOPE_TEST_DIR "/app/course/samples";

/// In a window that was opened on `sample_course`: does every kind of step, with restarts, and finds it complete.
inline void complete_sample_lesson(Driver& window) {
    const std::string folder = sample_course;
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
    fill_in(window, "answer", "lots");
    CHECK(window.shows("verdict: unreadable"));
    window.click("Hint");
    fill_in(window, "answer", "6");
    window.click("Return");
    CHECK(window.setting("block").empty());
    go_on();

    window.restart({folder});
    CHECK_FALSE(window.shows("complete: lesson-version-1"));
    window.click("Resume");
    CHECK(window.setting("lesson_step") == "shape");
    fill_in(window, "answer", "4x6");
    go_on();

    const int pitch = window.place_of("column 1").first - window.place_of("column 0").first;
    for (const char* first : {"column 0", "column 2", "column 4"}) window.drag(first, pitch, 0);
    window.click("Check");
    go_on();

    const std::string order = run_blockscope({"exercise", "order", "--course", folder, "--solution"}).out;
    for (const char letter : order.substr(order.find("Solution: ") + 10)) {
        if (letter >= 'A' && letter <= 'D') window.click(std::string("option ") + letter);
    }
    window.click("Check");
    go_on();

    window.click("heads: cell=pass1.layer1.attn.scores[1,");
    window.click("Check");
    CHECK(window.shows("verdict: wrong"));
    fill_in(window, "answer", "head 2, token 3, key 1");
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
}

}  // namespace blockscope::testing
