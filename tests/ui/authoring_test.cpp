#include "support/catch.h"
#include "support/forms.h"

using blockscope::testing::Driver;

TEST_CASE("A teacher starts a lesson, edits it while it is open, and prints it", "[authoring]") {
    Driver window;
    window.click("File");
    give_path(window, "File: New lesson", "mine.md");
    window.click("lesson Next");
    REQUIRE(window.setting("lesson_step") == "try");

    const std::string lesson = window.folder().read("home/mine.md");
    const auto save_with = [&](const std::string& old_text, const std::string& new_text) {
        window.folder().write("home/mine.md",
                              std::string(lesson).replace(lesson.find(old_text), old_text.size(), new_text));
    };
    save_with("controls =", "contrls =");
    window.wait_for("trouble: Not reloaded. mine.md, line 20: There is no key \"contrls\"");
    CHECK(window.shows("Heads +"));

    save_with("## Try it {#try}\n\n```toml step\ncontrols = [\"heads\"]",
              "## Νέο βήμα\n\nНовый шаг.\n\n## Κεφαλές, головы, têtes {#try}\n\n```toml step\ncontrols = [\"loops\"]");
    window.wait_for("Loops +");
    CHECK(window.setting("lesson_step") == "try");
    CHECK_FALSE(window.shows("trouble"));

    window.click("File");
    window.click("File: Worksheet");
    window.click("Variant +");
    give_path(window, "Save sheet", "sheet.html");
    give_path(window, "Save key", "key.html");
    window.wait_for("receipt: Saved " + (window.folder() / "home/key.html").string());
    CHECK(window.folder().read("home/sheet.html").find("Seed 2") != std::string::npos);
    CHECK(window.folder().read("home/key.html").find("Answer: ") != std::string::npos);

    window.click("File");
    window.click("File: Built-in course");
    CHECK(window.setting("course").empty());
    window.click("File");
    window.click("File: Open course folder");
    window.click("dialog home");
    window.click("dialog confirm");
    CHECK_FALSE(window.setting("course").empty());
}
