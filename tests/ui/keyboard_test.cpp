#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;

namespace {

/// How a layout types each character. A number is an X key code, which names a place on the keyboard.
struct LayoutKeys {
    std::string layout;
    std::string slash, open_bracket, close_bracket, minus, plus, two, question, z, zero, shift_two;
};

}  // namespace

TEST_CASE("Shortcuts follow the character typed, wherever the layout puts it", "[keyboard]") {
    const std::string alt_gr = "108+";
    const LayoutKeys keys =
        GENERATE_COPY(LayoutKeys{"us", "61", "34", "35", "20", "shift+21", "11", "shift+61", "52", "19", "shift+11"},
                      LayoutKeys{"de", "shift+16", alt_gr + "17", alt_gr + "18", "61", "35", "11", "shift+20", "29",
                                 "19", "shift+11"},
                      LayoutKeys{"fr", "shift+60", alt_gr + "14", alt_gr + "20", "15", "shift+21", "shift+11",
                                 "shift+58", "25", "19", "11"});
    CAPTURE(keys.layout);
    Driver window({"--model", "six"});
    window.use_layout(keys.layout);

    window.press({keys.open_bracket});
    const double slow = std::stod(window.setting("speed"));
    window.press({keys.close_bracket, keys.close_bracket});
    CHECK(std::stod(window.setting("speed")) == 4 * slow);

    window.press({keys.minus});
    CHECK(std::stod(window.setting("zoom")) == Approx(0.8));
    window.press({keys.plus, keys.plus});
    CHECK(std::stod(window.setting("zoom")) == Approx(1.25));
    CHECK(window.setting("maximised").empty());
    window.press({"ctrl+" + keys.minus});
    CHECK(std::stod(window.setting("scale")) == 0.875);
    window.press({"ctrl+" + keys.zero});
    CHECK(window.setting("scale").empty());

    window.press({keys.two});
    CHECK(window.setting("maximised") == "cache");
    window.press({"Escape", "l"});
    CHECK(window.setting("loops") == "2");
    window.press({"ctrl+" + keys.z});
    CHECK(window.setting("loops").empty());

    window.press({keys.question});
    CHECK(window.shows("Close help"));
    window.press({"Escape"});

    // What follows at once goes to the box, and the slash does not.
    window.press({keys.slash, "t", "h", "e", "Return"});
    CHECK(window.setting("prompt") == "the");
    CHECK(window.setting("maximised").empty());

    window.press({"F5", keys.shift_two});
    CHECK_THAT(window.setting("presented"), Catch::EndsWith(",cache"));
}

TEST_CASE("On a keyboard with no Latin letters, a letter's shortcut stays at its place", "[keyboard]") {
    Driver window({"--model", "six"});
    window.use_layout("ru");
    window.press({"46", "46", "46", "shift+46"});
    CHECK(window.setting("loops") == "3");
    window.press({"ctrl+52"});
    CHECK(window.setting("loops") == "4");
}
