#include <regex>

#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;
using blockscope::testing::poll_until;

namespace {

constexpr const char* talk_with_notes = BLOCKSCOPE_TEST_DIR "/samples/with-notes.md";
constexpr const char* view_title = "Presenter's view";

bool view_says(const Driver& window, const std::string& words) {
    return std::regex_replace(window.state("presenter_view"), std::regex("\\s+"), " ").find(words) != std::string::npos;
}

/// As "1024x768+1280+0"; empty if there is no such window.
std::string geometry_of(const Driver& window, const std::string& title) {
    const std::string out = window.run({"xdotool", "search", "--name", title, "getwindowgeometry", "--shell"}).out;
    std::smatch found;
    if (!std::regex_search(out, found, std::regex("X=(\\d+)\nY=(\\d+)\nWIDTH=(\\d+)\nHEIGHT=(\\d+)"))) return "";
    return found.format("$3x$4+$1+$2");
}

void await_windows(const Driver& window, const std::string& slides, const std::string& view) {
    poll_until("slides at " + slides + " and the view at " + view, [&] {
        return geometry_of(window, "^Blockscope$") == slides && geometry_of(window, view_title) == view;
    });
}

}  // namespace

TEST_CASE("The presenter's view is a second window, with notes, the answer and the next slide", "[present][view]") {
    Driver window({talk_with_notes, "--present"});
    CHECK(geometry_of(window, view_title).empty());
    window.press({"shift+n"});
    window.wait_for("view: picture");
    CHECK(view_says(window, "1 of 3 Opening"));
    CHECK(view_says(window, "Greet them."));
    // The next slide has its own words and figure, and the scene on show is left alone.
    CHECK(view_says(window, "Add 4000 to the width."));
    CHECK(view_says(window, "Dataflow"));
    CHECK_FALSE(view_says(window, "Count the columns."));
    CHECK(window.setting("block").empty());

    window.click_in(view_title, "view: Next");
    CHECK(window.setting("lesson_step") == "sum");
    CHECK(view_says(window, "006 Count the columns."));
    CHECK_FALSE(window.shows("revealed"));
    window.click_in(view_title, "view: Reveal");
    CHECK(window.shows("revealed"));
    CHECK_FALSE(view_says(window, "Still to be revealed"));
    window.click_in(view_title, "view: Back");
    CHECK_FALSE(window.shows("revealed"));

    window.run({"xdotool", "search", "--name", view_title, "windowfocus", "--sync"});
    window.press({"Next", "Next"});
    CHECK(view_says(window, "Thank them."));
    CHECK(view_says(window, "This is the last slide."));
    const std::string before = window.state("presenter_view");
    poll_until("the clock to go on", [&] {
        window.refresh();
        return window.state("presenter_view") != before;
    });

    window.server().ask_window_to_close(view_title);
    await_windows(window, "1280x720+0+0", "");
    window.click("Menu");
    window.click("Menu: Presenter's view");
    CHECK(view_says(window, "3 of 3"));
    window.press({"Escape"});
    CHECK(window.shows("File"));
    CHECK(geometry_of(window, view_title).empty());
}

TEST_CASE("With two monitors the presenter's view takes the one that the slides leave", "[present][view]") {
    const std::string laptop = "1024x768+0+0";
    const std::string projector = "800x600+1024+0";
    Driver window({talk_with_notes}, "1024x768", true);
    const auto connect_projector = [&](const std::string& position) {
        window.run({"xrandr", "--addmode", "DUMMY1", "800x600"});
        REQUIRE(window.run({"xrandr", "--output", "DUMMY1", "--mode", "800x600", "--pos", position}).status == 0);
        // The driver tells of a new monitor only once it is asked.
        window.run({"xrandr", "--query"});
    };
    connect_projector("1024x0");
    window.press({"F5"});
    await_windows(window, projector, laptop);

    window.wait_for("view: picture");
    window.click_in(view_title, "view: Blank");
    const std::pair<int, int> notes = window.place_of("view: notes");
    poll_until("a black projector beside the white card of the notes", [&] {
        return window.server().colour_at(1400, 20) == 0 &&
               window.server().colour_at(notes.first, notes.second) == 0xFFFFFF;
    });
    window.click_in(view_title, "view: Show the slide");
    CHECK_FALSE(window.shows("blank"));

    window.press({"m"});
    await_windows(window, laptop, projector);
    window.press({"m"});
    await_windows(window, projector, laptop);
    window.click_in(view_title, "view: Next");
    CHECK(window.setting("lesson_step") == "sum");

    // The monitor that is left is for the slides.
    window.run({"xrandr", "--output", "DUMMY1", "--off"});
    await_windows(window, laptop, "");

    // A projector that mirrors the laptop would show the notes.
    window.press({"Escape"});
    connect_projector("0x0");
    window.press({"F5"});
    CHECK(window.shows("Menu"));
    CHECK(geometry_of(window, view_title).empty());
}

TEST_CASE("The presenter's view scrolls long notes, awaits a large run and explains a broken slide",
          "[present][view]") {
    std::string lesson = "# Long\n\n## One\n\n```toml step\nnotes = '''\n";
    for (int line = 1; line <= 30; ++line) lesson += "Remark" + std::to_string(line) + "\n\n";
    lesson += R"('''
```

First.

## Two

```toml step
panels = ["output"]
scene = { model = "random", width = 512, heads = 8, layers = 6 }
```

It has {{layers * 111}} parts.

## Three

It has {{no_such_name}} parts.
)";
    Driver window;
    window.restart({window.folder().write("long.md", lesson).string(), "--present"});
    window.press({"shift+n"});
    window.wait_for("view: picture");
    CHECK(view_says(window, "It has 666 parts."));
    CHECK(window.setting("width").empty());

    CHECK_FALSE(view_says(window, "Remark30"));
    window.click_in(view_title, "view: notes");
    window.run({"xdotool", "click", "--repeat", "20", "--delay", "1", "5"});
    window.click_again();
    CHECK(view_says(window, "Remark30"));

    window.press({"Next"});
    poll_until("the reason", [&] {
        window.refresh();
        return view_says(window, "The next slide cannot be shown.");
    });
    CHECK(view_says(window, "no_such_name"));
    CHECK(window.state("problem").empty());
}

TEST_CASE("Arrows turn a slide of words, a task is shown whole, and the last notes get their image",
          "[present][view]") {
    Driver window;
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/ui/pictures/residual-dark.png", window.folder() / "dark.png");
    const auto lesson = window.folder().write("talk.md", R"(# Talk

## Words

```toml step
panels = []
```

First.

## Task

```toml step
wait = "loops == 2"
do = { loops = 2 }
task = '''
| Press | Then |
| --- | --- |
| Loops | Look |
'''
notes = '![](dark.png)'
```
)");
    window.restart({lesson.string(), "--present"});
    window.press({"shift+n"});
    window.wait_for("view: picture");
    CHECK(view_says(window, "Press Then Loops Look"));
    window.press({"Right"});
    REQUIRE(view_says(window, "2 of 2"));

    window.run({"xdotool", "search", "--name", view_title, "windowmove", "0", "0"});
    const std::pair<int, int> notes = window.place_of("view: notes");
    poll_until("the dark image", [&] { return window.server().colour_at(notes.first, notes.second) < 0xC00000; });
}
