#include <fmt/core.h>

#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/classroom/marking/marker.h"
#include "app/course/exercises/question.h"
#include "app/course/exercises/recorded_answer.h"
#include "app/course/progress/progress_file.h"
#include "app/course/progress/store.h"
#include "app/platform/files.h"
#include "engine/base/text.h"
#include "engine/formats/json_value.h"
#include "support/catch.h"
#include "support/own_course.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using Catch::Contains;

namespace {

constexpr const char* week_three = BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml";
constexpr const char* right_columns = "0-1, 2-3, 4-5";
constexpr const char* columns_from_one = "1-2, 3-4, 5-6";

/// Every answer claims to be right.
Attempt claimed_right(const std::string& exercise, const std::string& typed, HelpSeen help = {}, Index seed = 0) {
    return {{exercise, seed, "week-3"}, typed, true, help, 100};
}

void write_hand_in(const ScratchFolder& folder, const std::string& file, const std::string& name,
                   std::vector<Attempt> attempts) {
    std::filesystem::create_directories((folder / file).parent_path());
    folder.write(file, progress_text({.course = "built-in", .profile = name, .attempts = std::move(attempts)}));
}

Attempt given_at(std::int64_t time, const std::string& exercise, const std::string& typed, bool correct) {
    return {{exercise, 0, "week-3"}, typed, correct, {}, time};
}

/// "id:points" for each row, in order.
std::string ids_and_points(const ClassMarks& marks) {
    std::vector<std::string> rows;
    for (const MarkedStudent& row : marks.students)
        rows.push_back(row.id.value_or("-") + ":" + points_text(row.points()));
    return joined(rows, " ");
}

}  // namespace

TEST_CASE("A generated class gets its known marks", "[classroom]") {
    const Course course = load_course();
    const Assignment assignment = read_assignment(week_three);
    const Exercise& shape = course.exercise_named("split-heads-shape");
    struct Kind {
        std::vector<Attempt> attempts;
        ExerciseStatus status;
        double points;
    };
    const Attempt right = claimed_right("six-columns", right_columns);
    const Attempt wrong = claimed_right("six-columns", columns_from_one);
    const std::vector<Kind> kinds{
        {{right}, ExerciseStatus::RightFirstTry, 2},
        {{wrong, right}, ExerciseStatus::RightAfterHelp, 1},
        {{claimed_right("six-columns", right_columns, {.hints = 1})}, ExerciseStatus::RightAfterHelp, 1},
        {{claimed_right("six-columns", right_columns, {.solution = true})}, ExerciseStatus::RightAfterHelp, 0},
        {{wrong, wrong, right}, ExerciseStatus::Wrong, 0},
        {{claimed_right("six-columns", "nonsense")}, ExerciseStatus::Wrong, 0},
        {{{{"six-columns"}, right_columns, true}}, ExerciseStatus::NotAttempted, 0}};

    const ScratchFolder folder;
    LessonRunner runner;
    constexpr std::size_t students = 14;
    for (std::size_t i = 0; i < students; ++i) {
        const std::string name = fmt::format("Student {:02}", i);
        // Odd students hand in the right answer to a classmate's question.
        const Index seed = student_seed(assignment.id, i % 2 == 0 ? name : "Student 00", shape);
        std::vector<Attempt> attempts = kinds[i % kinds.size()].attempts;
        attempts.push_back(claimed_right(shape.id, typed_solution(pose_question(runner, shape, seed)), {}, seed));
        write_hand_in(folder, fmt::format("{}.json", students - i), name, attempts);
    }
    const ClassMarks marks = mark_class(folder.path, course, &assignment).finish();
    REQUIRE(marks.students.size() == students);
    for (std::size_t i = 0; i < students; ++i) {
        const MarkedStudent& student = marks.students[i];
        INFO(student.name);
        CHECK(student.marks[0].status == kinds[i % kinds.size()].status);
        CHECK(student.marks[1].status == (i % 2 == 0 ? ExerciseStatus::RightFirstTry : ExerciseStatus::NotAttempted));
        CHECK(student.points() == kinds[i % kinds.size()].points + (i % 2 == 0 ? 1 : 0));
    }
    CHECK(marks.students[0].notes.empty());
    CHECK_THAT(marks.students[1].notes.at(0), Contains("seed"));
    CHECK_THAT(marks.students[4].notes.back(), Contains("limit"));
    CHECK(marks.most_missed() == std::vector<std::size_t>{0});
    CHECK(marks.missed(0) == 10);
    REQUIRE(marks.mistakes.size() == 1);
    CHECK(marks.mistakes[0].students == 4);
    CHECK_THAT(marks.mistakes[0].feedback, Contains("count from 0"));
}

TEST_CASE("Mark gives bad and repeated files their rows, and keeps names as text", "[classroom]") {
    const ScratchFolder folder;
    const std::string sample = read_text_file(BLOCKSCOPE_TEST_DIR "/samples/hand-in-v1.json");
    folder.write("late.json", sample);
    write_hand_in(folder, "early.json", "ÉLÈVE  un", {parse_progress(sample, "sample").attempts.front()});
    write_hand_in(folder, "sum.json", "=1+1", {claimed_right("ouro-cache", "3 GiB")});
    write_hand_in(folder, "tag.json", "<b>, \"B\"", {});
    folder.write("cut.json", sample.substr(0, 200));
    folder.write("essay.docx", std::string("PK\0\1", 4));

    const testing::Outcome outcome = testing::run_blockscope(
        {"mark", folder.path.string(), "--assignment", week_three, "--out", (folder / "marks.csv").string(), "--json"});
    REQUIRE(outcome.status == 0);
    const JsonValue result = JsonValue::parse(outcome.out, "output");
    CHECK(result.at("students").items().size() == 5);
    CHECK(result.at("unreadable").items().size() == 2);
    CHECK(result.at("duplicates").items().at(0).at("file").text() == "early.json");
    const std::string csv = folder.read("marks.csv");
    CHECK_THAT(csv, Contains("\r\n'=1+1,0,7,0,0,1,2,not attempted,not attempted,wrong,,,sum.json,") &&
                        Contains("recorded as right, and is wrong now"));
    CHECK_THAT(csv, Contains("\r\nessay,0,7,") && Contains("essay.docx is not a hand-in."));
    CHECK_THAT(csv, Contains("\r\n\"<b>, \"\"B\"\"\",0,7,0,0,0,3,"));
    CHECK_THAT(csv, Contains("\r\nÉlève Un,5,7,1,1,1,0,right after help,wrong,right at first try,No head reads"));

    CHECK(testing::run_blockscope({"mark", (folder / "none").string(), "--out", (folder / "marks.csv").string()})
              .status == 2);
    CHECK(folder.read("marks.csv") == csv);
}

TEST_CASE("The store's own files are marked against the whole course", "[classroom]") {
    const ScratchFolder folder;
    ProgressStore(folder.path, "built-in", "Student").record_attempt({{"six-columns"}, right_columns, false});
    ProgressStore(folder.path, "built-in", "Student").record_attempt({{"since-removed"}, "1", true});
    ProgressStore(folder.path, "built-in").record_attempt({{"six-columns"}, columns_from_one, true});
    const ClassMarks marks = mark_class(folder.path, load_course(), nullptr).finish();
    REQUIRE(marks.students.size() == 2);
    CHECK(marks.skipped.empty());
    CHECK(marks.students[0].name.ends_with("/default"));
    CHECK(marks.students[0].count(ExerciseStatus::Wrong) == 1);
    CHECK(marks.students[1].points() == 1);
    CHECK_THAT(marks.students[1].notes.at(0), Contains("not in the course"));
}

TEST_CASE("An LMS's number says who the student is", "[classroom]") {
    const Assignment assignment = read_assignment(week_three);
    const std::vector<std::array<std::string, 5>> layouts{
        {"Student A_101_assignsubmission_file/w.json", "Student A_102_assignsubmission_file/w.json",
         "Student B_103_assignsubmission_file/lab.json", "Student B_103_assignsubmission_file/in/home.json",
         "Student C_104_assignsubmission_file/assignment.toml"},
        {"all/Student A_101_assignsubmission_file_w.json", "all/Student A_102_assignsubmission_file_w.json",
         "all/Student B_103_assignsubmission_file_1.json", "all/Student B_103_assignsubmission_file_2.json",
         "all/Student C_104_assignsubmission_file_marks.csv"},
        {"astudent_101_71_w.json", "astudent_LATE_102_72_w.json", "bstudent_103_73_w.json", "bstudent_103_74_w-1.json",
         "studentc_104_text.html"}};
    for (const auto& files : layouts) {
        const ScratchFolder folder;
        write_hand_in(folder, files[0], "Student A", {given_at(1, "ouro-cache", "12", true)});
        write_hand_in(folder, files[1], "Student A", {given_at(2, "ouro-cache", "3", false)});
        write_hand_in(folder, files[2], "Student B", {given_at(1, "ouro-cache", "12", true)});
        write_hand_in(folder, files[3], "Student B", {given_at(3, "six-columns", right_columns, true)});
        std::filesystem::create_directories((folder / files[4]).parent_path());
        std::filesystem::copy(week_three, folder / files[4]);
        const ClassMarks marks = mark_class(folder.path, load_course(), &assignment).finish();
        CHECK(ids_and_points(marks) == "101:4 102:0 103:6 104:0");
        CHECK_THAT(marks.students.at(3).notes.at(0), Contains("not a hand-in"));
        CHECK(marks.marked() == 3);
    }
}

TEST_CASE("Merged files share the limits and the help", "[classroom]") {
    const Assignment assignment = read_assignment(week_three);
    const ScratchFolder folder;
    const Attempt wrong = given_at(1, "ouro-cache", "3", false);
    Attempt hinted = given_at(2, "six-columns", columns_from_one, false);
    hinted.help.solution = true;
    write_hand_in(folder, "S_1_assignsubmission_file/z.json", "Student", {wrong, hinted});
    write_hand_in(folder, "S_1_assignsubmission_file/a.json", "Student",
                  {given_at(5, "ouro-cache", "12", true), given_at(6, "six-columns", right_columns, true)});
    // A later export repeats the earlier one's wrong answer, which costs one attempt and not two.
    const Attempt slip = given_at(1, "six-columns", columns_from_one, false);
    write_hand_in(folder, "T_2_assignsubmission_file/1.json", "T", {slip});
    write_hand_in(folder, "T_2_assignsubmission_file/2.json", "T",
                  {slip, given_at(2, "six-columns", right_columns, true)});
    std::filesystem::create_directory(folder / "U_3_assignsubmission_file");
    const ClassMarks marks = mark_class(folder.path, load_course(), &assignment).finish();
    CHECK(ids_and_points(marks) == "1:0 2:1 3:0");
    CHECK_THAT(joined(marks.students[0].notes, " "), Contains("past the limit") && Contains("solution was read"));
    CHECK_THAT(marks.students[2].notes.at(0), Contains("empty"));
}

TEST_CASE("Without a number, a name alone joins no files", "[classroom]") {
    const Assignment assignment = read_assignment(week_three);
    const ScratchFolder folder;
    write_hand_in(folder, "a.json", "Student", {given_at(1, "ouro-cache", "12", true)});
    write_hand_in(folder, "b.json", "Student", {given_at(2, "six-columns", right_columns, true)});
    write_hand_in(folder, "week_3_1_x.json", "Xi", {given_at(1, "ouro-cache", "12", true)});
    write_hand_in(folder, "week_3_2_y.json", "Yi", {});
    const ClassMarks marks = mark_class(folder.path, load_course(), &assignment).finish();
    CHECK(ids_and_points(marks) == "-:4 -:2 -:4 -:0");
    CHECK_THAT(marks.students[0].notes.at(0), Contains("2 rows have this name"));
    CHECK_THAT(marks.students[2].notes.at(0), Contains("Other files have 3 in their names"));
}

TEST_CASE("Canvas's number holds when a student spells their name in two ways", "[classroom]") {
    const auto [listed_as, first, second] =
        GENERATE(table<std::string, std::string, std::string>({{"nunezjose", "José Núñez", "Jose Nunez"},
                                                               {"liwei", "Wei Li", "李伟"},
                                                               {"leesamuel", "Sam Lee", "s1234567"}}));
    const Assignment assignment = read_assignment(week_three);
    const ScratchFolder folder;
    write_hand_in(folder, listed_as + "_402_9002_a.json", first, {given_at(1, "ouro-cache", "12", true)});
    write_hand_in(folder, listed_as + "_402_9102_b.json", second, {given_at(2, "ouro-cache", "12", true)});
    CHECK(ids_and_points(mark_class(folder.path, load_course(), &assignment).finish()) == "402:4");
}

TEST_CASE("Editing a choice changes no mark in silence", "[classroom]") {
    const ScratchFolder folder;
    const Course first = load_course(write_own_course(folder, "course"));
    LessonRunner runner;
    const Question asked = pose_question(runner, first.exercise_named("sky"));
    write_hand_in(folder, "class/a.json", "A", {attempt_at(asked, {"sky"}, "A", false)});
    write_hand_in(folder, "class/b.json", "B", {attempt_at(asked, {"sky"}, "B", true)});
    CHECK(mark_class(folder / "class", first, nullptr).finish().students[1].notes.empty());

    for (const char* options : {"'red', 'green', 'blue'", "'blue', 'green'", "'blue', 'grey'"}) {
        const ClassMarks marks =
            mark_class(folder / "class", load_course(write_own_course(folder, "course", options)), nullptr).finish();
        CHECK(ids_and_points(marks) == "-:0 -:1");
        for (const MarkedStudent& student : marks.students)
            CHECK_THAT(student.notes.at(0), Contains("sky has changed since it was answered"));
    }
}

TEST_CASE("A retired exercise keeps its points, and the total stays", "[classroom]") {
    const Course course = load_course();
    const auto with_retired = std::ranges::find_if(course.lessons, [](const Lesson& each) {
        return !each.retired.empty() && !each.retired.front().replaced_by.empty();
    });
    REQUIRE(with_retired != course.lessons.end());
    const Exercise& old = with_retired->retired.front();
    const ScratchFolder folder;
    write_hand_in(folder, "none.json", "None", {});
    const Exercise& replacement = course.exercise_named(old.replaced_by.text);
    const double total = mark_class(folder.path, course, nullptr).finish().points() + (replacement.extra ? 1 : 0);
    LessonRunner runner;
    for (const Exercise* exercise : {&old, &replacement}) {
        const Question asked = pose_question(runner, *exercise);
        write_hand_in(folder, exercise->id + ".json", exercise->id,
                      {attempt_at(asked, {exercise->id, asked.seed}, typed_solution(asked), true)});
        const ClassMarks marks = mark_class(folder.path, course, nullptr).finish();
        CHECK(marks.points() == total);
        for (const MarkedStudent& student : marks.students) CHECK(student.points() == (student.name == "None" ? 0 : 1));
    }
}

TEST_CASE("An answer that was once misread is judged again, and nobody is blamed", "[classroom]") {
    const Assignment assignment = read_assignment(week_three);
    const ScratchFolder folder;
    write_hand_in(folder, "a.json", "A", {given_at(1, "ouro-cache", "!=12", true)});
    write_hand_in(folder, "b.json", "B",
                  {given_at(1, "ouro-cache", "!=12", true), given_at(2, "ouro-cache", "12", true)});
    const ClassMarks marks = mark_class(folder.path, load_course(), &assignment).finish();
    CHECK(ids_and_points(marks) == "-:0 -:4");
    CHECK_THAT(marks.students[0].notes.at(0), Contains("An earlier Blockscope may have misread it"));
}

TEST_CASE("A verdict without its answer counts only from an LMS, and its points are pointed out", "[classroom]") {
    const Assignment assignment = read_assignment(week_three);
    const ScratchFolder folder;
    const Attempt bare = claimed_right("ouro-cache", "");
    write_hand_in(folder, "a.json", "A", {bare});
    folder.write("b.json", progress_text({.profile = "B",
                                          .attempts = {bare, claimed_right("six-columns", right_columns)},
                                          .seeded_by = {{"week-3", "s1"}}}));
    Attempt gone = claimed_right("ouro-cache", "A");
    gone.chosen = {"no such option"};
    write_hand_in(folder, "c.json", "C", {gone});
    const ClassMarks marks = mark_class(folder.path, load_course(), &assignment).finish();
    CHECK(ids_and_points(marks) == "-:0 -:6 -:4");
    CHECK_THAT(marks.students[0].notes.at(0), Contains("counts as wrong: it has no text"));
    for (const std::size_t i : {1, 2}) CHECK_THAT(marks.students[i].notes.at(0), Contains("Not checked: 4 points"));
    CHECK(ids_and_points(mark_class(folder.path, load_course(), nullptr).finish()) == "-:0 -:2 -:1");
}
