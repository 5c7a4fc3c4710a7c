#include <algorithm>

#include "app/course/progress/progress_file.h"
#include "app/course/progress/store.h"
#include "engine/formats/zip_writer.h"
#include "support/catch.h"
#include "support/driver.h"
#include "support/forms.h"

using blockscope::testing::Driver;
using Catch::Contains;

TEST_CASE("A student works on an assignment and exports it, and a teacher marks it", "[classroom]") {
    const std::string assignment = BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml";
    Driver window({assignment});
    std::filesystem::create_directories(window.folder() / "home/handed");
    fill_in(window, "student name", "=1+1");
    window.click("question 1");
    fill_in(window, "answer", "1-2, 3-4, 5-6");
    window.click("Hint");
    fill_in(window, "answer", "0-1, 2-3, 4-5");
    CHECK(window.shows("verdict: correct"));
    window.click("homework Next");
    CHECK_FALSE(window.shows("Hint"));
    CHECK_FALSE(window.shows("Solution"));
    CHECK_FALSE(window.shows("Another one"));
    window.click("homework Next");
    fill_in(window, "answer", "3");
    CHECK(window.shows("verdict: wrong"));
    CHECK_FALSE(window.shows("answer"));
    window.click("homework Next");
    window.click("explanation");
    window.type("They share nothing");
    window.click("Parallel");
    window.click("homework Next");
    give_path(window, "Export to hand in", "handed/work.json");

    window.click("Close assignment");
    give_path(window, "Choose assignment", assignment);
    give_path(window, "Choose folder", "handed");
    window.wait_for("Save CSV");
    give_path(window, "Save CSV", "marks.csv");
    CHECK_THAT(
        window.folder().read("home/marks.csv"),
        Contains("'=1+1,1,7,0,1,1,1,right after help,not attempted,wrong,They share nothing,") && Contains("parallel"));
    window.click("scene 1 1");
    CHECK(window.setting("block") == "parallel");
    CHECK(window.setting("page").empty());
}

TEST_CASE("A teacher marks the LMS's zip, picks the sheet's column, and presents a mistake", "[classroom][lms]") {
    Driver window({"--set", "page=class"});
    const blockscope::ScratchFolder& folder = window.folder();
    folder.write("home/heads.md",
                 "# Heads\n\n## Count {#count}\n\n```toml exercise\nid = 'count'\nkind = 'number'\n"
                 "scene = { model = 'six' }\npanels = ['heads']\nquestion = 'How many heads?'\nanswer = '3'\nshow = { "
                 "heads_view = 'scores' }\n```\n");
    folder.write("home/week.toml", "title = 'Week 3'\nid = 'w'\ncourse = 'heads.md'\n[[exercise]]\nid = 'count'\n");
    folder.write("home/sheet.csv", "Student,ID,Section,Quiz (1),Homework (2)\nPoints Possible,,,5,8\nAda,101,A,,\n");
    blockscope::ZipWriter zip;
    zip.add("ada_101_5001_w.json", blockscope::progress_text({.course = "heads",
                                                              .profile = "Ada",
                                                              .attempts = {{{"count", 0, "w"}, "6", false, {}, 1},
                                                                           {{"count", 0, "w"}, "3", true, {}, 2}}}));
    folder.write("home/class.zip", std::move(zip).finish());

    window.press({"ctrl+o"});
    answer_dialog(window, "class.zip");
    CHECK_THAT(window.state("problem"), Contains("go to the Teach page and press Zip…"));
    window.click("Dismiss");

    give_path(window, "Choose assignment", "week.toml");
    give_path(window, "Choose sheet", "sheet.csv");
    give_path(window, "Choose zip", "class.zip");
    window.wait_for("sheet column");
    CHECK_FALSE(window.shows("Save filled sheet"));
    window.click("sheet column");
    window.click("sheet column: Homework");
    window.wait_for("Save filled sheet");
    give_path(window, "Save filled sheet", "filled.csv");
    CHECK(folder.read("home/filled.csv") ==
          "Student,ID,Section,Quiz (1),Homework (2)\nPoints Possible,,,5,8\nAda,101,A,,4.00\n");

    window.click("mistake 1 1");
    window.wait_for("revealed");
    CHECK(window.setting("model") == "six");
    CHECK(window.setting("heads_view") == "scores");
    window.press({"Prior"});
    CHECK_FALSE(window.shows("revealed"));
    window.press({"Escape"});
    CHECK(window.setting("heads_view").empty());
    CHECK(window.shows("mistake 1 1"));
}

TEST_CASE("A teacher makes an assignment, and a student exports their progress", "[classroom]") {
    Driver window({BLOCKSCOPE_TEST_DIR "/app/course/samples", "--set", "page=class"});
    fill_in(window, "assignment title", "Week 1");
    window.click("Attempts +");
    window.click("Hints");
    window.click("number");
    window.click("Points +");
    give_path(window, "Save assignment", "week.toml");
    CHECK_THAT(window.folder().read("home/week.toml"),
               Contains("attempts = 1\nhints = false") && Contains("id = \"number\"\npoints = 2"));

    fill_in(window, "progress name", "Student");
    give_path(window, "Export my progress", "progress.json");
    CHECK_THAT(window.folder().read("home/progress.json"), Contains("\"profile\": \"Student\""));

    window.click("Try it");
    fill_in(window, "student name", "Student");
    window.click("question 1");
    fill_in(window, "answer", "6");
    CHECK(window.shows("verdict: correct"));
}

TEST_CASE("Words still being typed survive a kill, and the last name is offered but not assumed", "[classroom]") {
    Driver window({BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml"});
    fill_in(window, "student name", "Ada");
    window.click("question 4");
    window.click("explanation");
    window.type("Half a thought");
    const auto saved = [&](const std::string& words) {
        const std::filesystem::recursive_directory_iterator home(window.folder() / "home");
        return std::any_of(begin(home), end(home), [&](const std::filesystem::directory_entry& entry) {
            return entry.path().filename().string().starts_with("ada-") &&
                   window.folder().read(entry.path().string()).find(words) != std::string::npos;
        });
    };
    blockscope::testing::poll_until("the words to be saved", [&] { return saved("Half a thought"); });
    window.restart({"--set", "lesson=tour"});
    CHECK(saved("Half a thought"));
    CHECK_FALSE(saved("tour"));
    window.click("Take last name");
    CHECK_FALSE(window.shows("Take last name"));
    CHECK(saved("tour"));
}

TEST_CASE("An export holds the named person's work, and leaving takes it off the computer", "[classroom]") {
    const std::string assignment = BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml";
    Driver window({assignment});
    fill_in(window, "student name", "Student One");
    window.click("question 1");
    fill_in(window, "answer", "0-1, 2-3, 4-5");

    window.restart({"--set", "page=class"});
    fill_in(window, "progress name", "student one");
    give_path(window, "Export my progress", "progress.json");
    CHECK(window.shows("receipt: Exported the work of student one: 1 answer."));
    CHECK_THAT(window.folder().read("home/progress.json"), Contains("0-1, 2-3, 4-5"));

    window.restart({assignment});
    CHECK_FALSE(window.shows("Go on"));
    window.click("student name");
    window.type("stud");
    window.click("Go on 1");
    give_path(window, "Leave this computer", "mine.json");
    window.click("student name");
    window.type("stud");
    CHECK_FALSE(window.shows("Go on"));

    window.restart({(window.folder() / "home/mine.json").string()});
    CHECK(window.shows("Take last name"));
}

TEST_CASE("An explanation keeps its scene through a lesson, and follows another window", "[classroom]") {
    Driver window({BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml"});
    fill_in(window, "student name", "Student");
    window.click("question 4");
    window.click("Parallel");
    window.click("explanation");
    window.type("First");
    window.click("page lessons");
    window.click("Resume");
    CHECK(window.setting("model") != "six");
    window.click("page class");
    CHECK(window.setting("model") == "six");
    CHECK(window.setting("block") == "parallel");

    // What another window would save, while this one is in the text box.
    blockscope::ProgressStore other(window.folder() / "home/.local/share/blockscope", "built-in", "Student");
    const blockscope::QuestionKey key{"explain-1", 0, "week-3"};
    window.click("explanation");
    blockscope::OpenAnswer longer = other.progress().explanations.at(key);
    longer.text = "First, second";
    other.explain(key, other.progress().explanations.at(key), longer);
    window.press({"End"});
    window.press({"End"});
    window.type(", third");
    window.click("Serial");
    window.click("All questions");
    other.refresh();
    CHECK(other.progress().explanations.at(key).text == "First, second, third");
    CHECK_THAT(other.progress().explanations.at(key).scene, !Contains("parallel"));
}

TEST_CASE("A half-filled form outlives the window, and a corrected title keeps the id", "[classroom]") {
    const std::vector<std::string> start{BLOCKSCOPE_TEST_DIR "/app/course/samples", "--set", "page=class"};
    Driver window(start);
    fill_in(window, "assignment title", "Wek 1");
    window.click("number");
    give_path(window, "Save assignment", "first.toml");
    CHECK_THAT(window.folder().read("home/.local/share/blockscope/assignment-form.json"), Contains("wek-1"));
    fill_in(window, "assignment title", "Week 1");
    window.wait_for_file("home/.local/share/blockscope/assignment-form.json", "Week 1");

    window.restart(start);
    CHECK(window.shows("same assignment"));
    give_path(window, "Save assignment", "second.toml");
    CHECK_THAT(window.folder().read("home/second.toml"),
               Contains("title = \"Week 1\"\nid = \"wek-1\"") && Contains("id = \"number\""));
}

TEST_CASE("Esc leaves an explanation's box, and keeps its words", "[classroom]") {
    Driver window({BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml"});
    fill_in(window, "student name", "Student");
    window.click("question 4");
    window.click("explanation");
    window.type("Kept");
    window.press({"Escape", "f"});
    CHECK(window.setting("fold") == "ops");
    window.click("All questions");
    const blockscope::ProgressStore kept(window.folder() / "home/.local/share/blockscope", "built-in", "Student");
    CHECK(kept.progress().explanations.at({"explain-1", 0, "week-3"}).text == "Kept");
}

TEST_CASE("Undo on an explanation stops at the scene that was attached", "[classroom]") {
    Driver window({BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml"});
    fill_in(window, "student name", "Student");
    window.click("question 4");
    window.click("Parallel");
    window.click("All questions");
    window.click("question 1");
    window.click("All questions");
    window.click("question 4");
    window.click("Loops +");
    window.press({"ctrl+z", "ctrl+z", "ctrl+z"});
    CHECK(window.setting("loops").empty());
    CHECK(window.setting("block") == "parallel");

    window.click("page explore");
    window.press({"ctrl+z"});
    CHECK(window.setting("block").empty());
    window.click("page class");
    CHECK(window.setting("block") == "parallel");
}

TEST_CASE("A teacher packs an assignment on their own lesson, and a student opens it", "[classroom][package]") {
    Driver teacher({BLOCKSCOPE_TEST_DIR "/app/course/samples", "--set", "page=class"});
    fill_in(teacher, "assignment title", "Week 1");
    teacher.click("number");
    give_path(teacher, "Save assignment", "week.toml");
    teacher.click("Pack…");
    give_path(teacher, "For the program", "week");
    teacher.wait_for("Packed");

    Driver student({(teacher.folder() / "home/week.blockscope").string()});
    CHECK_THAT(student.setting("assignment"), Contains("/packages/week-1-"));
    fill_in(student, "student name", "Ada");
    student.click("question 1");
    fill_in(student, "answer", "6");
    CHECK(student.shows("verdict: correct"));
}
