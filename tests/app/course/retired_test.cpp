#include <sstream>

#include "app/course/classroom/marking/marker.h"
#include "app/course/progress/store.h"
#include "app/course/study/course_check.h"
#include "app/course/study/study.h"
#include "app/course/worksheet/worksheet.h"
#include "app/platform/files.h"
#include "engine/base/text.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using Catch::Contains;

namespace {

/// One step with the exercise "new", and after it one with these keys whose answer is 7.
std::string lesson_with_old_exercise(const std::string& keys) {
    return "# Title\n## Step\n```toml exercise\nid = 'new'\nkind = 'number'\nquestion = 'Now?'\nanswer = 8\n```\n"
           "```toml exercise\nkind = 'number'\nquestion = 'Then?'\nanswer = 7\n" +
           keys + "\n```\n";
}

}  // namespace

TEST_CASE("A retired exercise is offered nowhere, and is still judged and marked", "[course]") {
    const ScratchFolder folder;
    const std::string file =
        folder.write("a.md", lesson_with_old_exercise("id = 'bygone'\nretired = true\nreplaced_by = 'New'")).string();
    const Course course = load_course(file);
    CHECK(check_course(course, {{"dataflow"}, 1}).problems.empty());
    CHECK(course.exercise_named("bygone").replaced_by.text == "new");

    CHECK_THAT(testing::run_blockscope({"lessons", "list", file}).out, Contains("new") && !Contains("bygone"));
    CHECK_THAT(testing::run_blockscope({"lessons", "show", file}).out, Contains("Now?") && !Contains("Then?"));
    CHECK(worksheet_of_lessons({&course.lessons.front()}, 1).items.size() == 1);
    Study study(file, "");
    for (int turn = 0; turn < 4; ++turn) {
        study.practise();
        CHECK(study.question()->exercise->id == "new");
    }
    CHECK_THAT(testing::run_blockscope({"exercise", "bygone", "--course", file, "--answer", "7"}).out,
               Contains("Then?") && Contains("Verdict: correct"));

    const ScratchFolder handed;
    ProgressStore(handed.path, "a", "First").record_attempt({{"new"}, "7", false});
    CHECK(mark_class(handed.path, course, nullptr).finish().exercises.size() == 1);
    ProgressStore(handed.path, "a", "Second").record_attempt({{"bygone"}, "7", true});
    const ClassMarks marks = mark_class(handed.path, course, nullptr).finish();
    CHECK(marks.students.at(1).points() == 1);
    CHECK(marks.exercises.back().title == "Step");
}

TEST_CASE("A retired exercise's id and replacement are checked", "[course]") {
    const auto [keys, cause] = GENERATE(table<std::string, std::string>({
        {"id = 'new'\nretired = true", "also has the id"},
        {"id = 'old'\nextra = true\nreplaced_by = 'new'", "Add retired = true"},
        {"id = 'old'\nretired = true\nreplaced_by = 'nwe'", "no exercise \"nwe\""},
        {"id = 'old'\nretired = true\nreplaced_by = 'old'", "retired too"},
        {"id = 'old'\nretired = true\ncheck = '1 == 2'", "claim is false"},
    }));
    const ScratchFolder folder;
    const Course course = load_course(folder.write("a.md", lesson_with_old_exercise(keys)));
    CHECK_THAT(check_course(course, {{"dataflow"}, 1}).problems.at(0), Contains("a.md, line") && Contains(cause));
}

TEST_CASE("Every released exercise still takes the solutions that it had", "[course][built-in]") {
    const Course course = load_course();
    LessonRunner runner;
    // Each line has an id, and then the solutions for seeds 1, 2 and 3, or the only one.
    std::istringstream lines(read_text_file(BLOCKSCOPE_TEST_DIR "/app/course/samples/released-solutions.tsv"));
    int exercises = 0;
    for (std::string line; std::getline(lines, line); ++exercises) {
        const std::vector<std::string_view> cells = split(line, "\t");
        for (Index seed = 1; seed < std::ssize(cells); ++seed) {
            CAPTURE(line, seed);
            const Question question = pose_question(runner, course.exercise_named(cells[0]), seed);
            CHECK(name_of(judge_answer(question, cells[seed]).verdict) == "correct");
        }
    }
    CHECK(exercises > 50);
}
