#include "support/forms.h"
#include "support/sample_lesson.h"
#include "wine/wine.h"

namespace blockscope::testing {
namespace {

/// Clicks a control that opens Windows' own dialog, and types a path into that.
void give_windows_path(Driver& window, const std::string& control, const std::string& title, const std::string& path) {
    const auto [x, y] = window.place_of(control);
    window.run({"xdotool", "mousemove", std::to_string(x), std::to_string(y), "click", "1"});
    const auto is_open = [&] {
        return window.run({"xdotool", "search", "--onlyvisible", "--name", title}).status == 0;
    };
    poll_until(title, is_open);
    // Wine's dialog opens in the screen's corner, with the name's box here.
    window.run(
        {"xdotool", "mousemove", "560", "467", "sleep", "1", "click", "1", "key", "Home", "shift+End", "type", path});
    window.run({"xdotool", "key", "Return"});
    poll_until(title + " to close", [&] { return !is_open(); });
}

}  // namespace

TEST_CASE("A learner with a non-Latin home folder completes a lesson, restarts and finds it complete") {
    const Wine wine;
    Driver window(wine.program(), {sample_course});
    complete_sample_lesson(window);
    CHECK(std::filesystem::is_directory(wine.data / "progress"));
}

TEST_CASE("Work that is exported through Windows' dialog is marked on Linux") {
    const Wine wine;
    const std::filesystem::path handed = wine.drive_c / "handed in";
    std::filesystem::remove_all(handed);
    std::filesystem::create_directory(handed);
    const std::string assignment = BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml";
    Driver window(wine.program(), {assignment});
    window.click("student name");
    window.paste("Zoë 模型");
    window.click("Start");
    window.click("question 1");
    fill_in(window, "answer", "0-1, 2-3, 4-5");
    window.click("All questions");
    give_windows_path(window, "Export to hand in", "Export to hand in", R"(C:\handed in\work)");
    poll_until("the hand-in", [&] { return std::filesystem::exists(handed / "work.json"); });

    const auto marks = [&](const char* name) { return (window.folder() / name).string(); };
    CHECK(run_blockscope({"mark", handed, "--assignment", assignment, "--out", marks("linux.csv")}).status == 0);
    CHECK_THAT(window.folder().read("linux.csv"), Catch::Contains("Zoë 模型,2,7,"));
    CHECK(wine.run({"mark", R"(C:\handed in)", "--assignment", assignment, "--out", marks("windows.csv")}).status == 0);
    CHECK(window.folder().read("windows.csv") == window.folder().read("linux.csv"));
}

TEST_CASE("A run is trained in the window, and is there after a restart") {
    const Wine wine;
    const std::vector<std::string> arguments{"--set", "page=train", "--set", "train_task=xor"};
    Driver window(wine.program(), arguments);
    window.click("Start training");
    window.wait_for("open run 1");
    window.restart(arguments);
    window.click("open run 1");
    CHECK(window.setting("model") == "run-1");
}

}  // namespace blockscope::testing
