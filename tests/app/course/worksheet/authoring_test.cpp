#include "app/course/format/course.h"
#include "app/course/format/course_watch.h"
#include "app/course/format/lesson_template.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using testing::run_blockscope;

TEST_CASE("New lessons pass the check side by side, and replace nothing", "[authoring]") {
    const ScratchFolder folder;
    const std::string course = (folder / "new course").string();
    for (int i = 0; i < 2; ++i) REQUIRE(run_blockscope({"lessons", "new", course}).status == 0);
    const testing::Outcome checked = run_blockscope({"lessons", "check", course, "--seeds", "4"});
    INFO(checked.errors);
    CHECK(checked.status == 0);
    CHECK(checked.out.starts_with("2 lessons, 6 steps, 2 exercises (2 seeded)"));

    CHECK(run_blockscope({"lessons", "new", folder.write("mine.md", "my work").string()}).status == 2);
    CHECK(folder.read("mine.md") == "my work");
}

TEST_CASE("A slip in a lesson is reported with its file, line and likely fix", "[authoring]") {
    const ScratchFolder folder;
    write_lesson_template(folder / "good.md");
    const std::string good = folder.read("good.md");
    for (const auto& [right, wrong, fix] : std::vector<std::array<std::string, 3>>{
             {"minutes = 5", "minuts = 5", "\"minutes\""},
             {"heads_view =", "head_view =", "\"heads_view\""},
             {"{{head_width}} columns of", "{{head_widht}} columns of", "\"head_width\""},
             {"kind = \"number\"", "kind = \"numbr\"", "\"number\""},
             {"panels = [\"output\"]", "panels = [\"outptu\"]", "\"output\""},
             {"[[heads]]", "[[haed]]", "\"head\""},
             {"minutes = 5", "run = \"ls\"", "There is no key \"run\""},
             {"{{head_width}} columns of", "{{system(\"ls\")}} columns of", "\"system\""}}) {
        const std::size_t at = good.find(right);
        const auto line = 1 + std::count(good.begin(), good.begin() + static_cast<Index>(at), '\n');
        const auto file = folder.write("slip.md", std::string(good).replace(at, right.size(), wrong));
        const testing::Outcome checked = run_blockscope({"lessons", "check", file.string(), "--seeds", "2"});
        INFO(wrong << ": " << checked.errors);
        CHECK(checked.status == 1);
        CHECK(checked.errors.find("slip.md, line " + std::to_string(line) + ":") != std::string::npos);
        CHECK(checked.errors.find(fix) != std::string::npos);
    }
}

TEST_CASE("A course's change is noticed once, when its files have come to rest", "[authoring]") {
    const ScratchFolder folder;
    folder.write("01.md", "# One");
    CourseWatch watch(folder.path);
    CHECK_FALSE(watch.changed());
    folder.write("01.md", "");
    CHECK_FALSE(watch.changed());
    folder.write("01.md", "# One, saved");
    CHECK_FALSE(watch.changed());
    CHECK(watch.changed());
    CHECK_FALSE(watch.changed());
    folder.write("notes.txt", "not a lesson");
    CHECK_FALSE((watch.changed() || watch.changed()));
    folder.write("02.md", "# Two");
    CHECK((watch.changed() || watch.changed()));
}
