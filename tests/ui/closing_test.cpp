#include "app/course/progress/profile_files.h"
#include "support/catch.h"
#include "support/forms.h"

using blockscope::testing::Driver;

namespace {

std::vector<std::string> clicks_on(const Driver& window, const std::vector<std::string>& controls) {
    std::vector<std::string> words;
    for (const std::string& control : controls) {
        const auto [x, y] = window.place_of(control);
        words.insert(words.end(), {"mousemove", std::to_string(x), std::to_string(y), "click", "1"});
    }
    return words;
}

}  // namespace

TEST_CASE("An answer counts though the student leaves the page and closes the window while the disk is slow",
          "[closing]") {
    Driver window({BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml"});
    fill_in(window, "student name", "Ada");
    window.click("question 1");
    fill_in(window, "answer", "1-2, 3-4, 5-6");
    window.click("answer");
    window.press({"ctrl+a"});
    window.type("0-1, 2-3, 4-5");

    std::filesystem::path file;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(window.folder() / "home")) {
        if (entry.path().filename().string().starts_with("ada-")) file = entry.path();
    }
    {
        // Saving the hint waits for this lock, and the answer waits for that.
        const blockscope::FileLock other_window = blockscope::lock_progress_folder(file.parent_path());
        std::vector<std::string> words = clicks_on(window, {"Check", "page explore"});
        const std::vector<std::string> hint = clicks_on(window, {"Hint"});
        words.insert(words.begin(), hint.begin(), hint.end());
        words.insert(words.begin(), "xdotool");
        window.run(words);
    }
    window.close_straight_after({"mousemove", "2", "2"});
    const blockscope::Progress saved = blockscope::read_progress_file(file);
    REQUIRE(saved.attempts.size() == 2);
    CHECK(saved.attempts.back().correct);
}

TEST_CASE("A file is saved, in the folder last entered, though the window is closed at once", "[closing]") {
    Driver window({"--set", "block=parallel"});
    std::filesystem::create_directory(window.folder() / "home/scenes");
    window.press({"ctrl+s"});
    window.click("dialog home");
    window.click("dialog name");
    window.press({"ctrl+a"});
    window.type("mine.toml");
    window.close_straight_after(clicks_on(window, {"dialog entry scenes", "dialog confirm"}));
    CHECK_THAT(window.folder().read("home/scenes/mine.toml"), Catch::Contains("parallel"));
}
