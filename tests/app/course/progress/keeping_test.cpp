#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/classroom/marking/marker.h"
#include "app/course/progress/course_key.h"
#include "app/course/progress/profile_files.h"
#include "app/course/progress/profile_transfer.h"
#include "app/course/study/study.h"
#include "app/session/user_state/merge.h"
#include "engine/base/random.h"
#include "support/catch.h"
#include "support/frames.h"
#include "support/own_course.h"

using namespace blockscope;
using Catch::Contains;

namespace {

const QuestionKey essay_key{"explain-1", 0, "week-3"};

void answer_sky(const std::filesystem::path& course, const std::filesystem::path& data, const std::string& name = "") {
    Study study(course, data);
    study.use_profile(name);
    study.enter(study.course().lessons.front(), 0);
    study.answer("blue");
}

std::size_t answers_kept(const std::filesystem::path& course, const std::filesystem::path& data,
                         const std::string& name = "") {
    return Study(course, data).store().saved()->work_of(name).attempts.size();
}

}  // namespace

TEST_CASE("Starting afresh leaves assignments, and their limits, as they were", "[progress]") {
    const ScratchFolder data;
    const Assignment assignment = read_assignment(BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml");
    Study study("", data.path);
    const Exercise& exercise = study.course().exercise_named("six-columns");
    const QuestionKey asked = assigned_question(assignment, "", exercise);
    study.enter_assigned(exercise, asked, assignment.terms);
    study.take_hint();
    study.answer("0-5");
    study.store().explain(essay_key, {}, {"Because."});
    study.store().record_attempt({{"six-columns"}, "0-5"});
    study.store().finish_lesson("tour");
    const Progress before = study.progress();

    const std::filesystem::path copy = study.store().saved()->reset_lessons().native();
    study.store().refresh();
    CHECK(study.store().saved()->work_of("") == work_on(assignment, before));
    study.enter_assigned(exercise, asked, assignment.terms);
    CHECK(study.attempts_left() == 1);

    take_in_profile(data.path, copy);
    CHECK(study.store().saved()->work_of("").attempts.size() == 2);
    study.store().follow_file();
    CHECK(study.progress().lessons_done == before.lessons_done);
}

TEST_CASE("A stale window changes only what was changed in it", "[progress]") {
    const ScratchFolder data;
    const OpenAnswer start{"Heads run at once. That is all.", "loops = 1"};
    ProgressStore fresh(data.path, "course");
    fresh.explain(essay_key, {}, start);
    ProgressStore stale(data.path, "course");
    fresh.explain(essay_key, start, {"All heads run at once. That is all.", start.scene});

    stale.explain(essay_key, start, {start.text, "loops = 2"});
    fresh.follow_file();
    CHECK(fresh.progress().explanations.at(essay_key).text == "All heads run at once. That is all.");
    CHECK(fresh.progress().explanations.at(essay_key).scene == "loops = 2");

    stale.explain(essay_key, start, {start.text + " Really.", start.scene});
    CHECK(stale.progress().explanations.at(essay_key).text == "All heads run at once. That is all. Really.");
}

TEST_CASE("A three-way merge drops nothing that either side added", "[progress]") {
    CHECK(merged_text("a b", "a bc", "a bd", "|") == "a bd|a bc");
    CHECK(merged_list<int>({1, 2, 3}, {1, 3, 4}, {5, 1, 2}) == std::vector{5, 1, 4});
    Random random(1);
    for (int round = 0; round < 300; ++round) {
        std::vector<std::string> base;
        for (Index i = random.below(6); i > 0; --i) base.push_back("é" + std::to_string(i));
        const auto edited = [&](const std::string& word) {
            std::vector<std::string> words = base;
            if (!words.empty() && random.below(2) == 0) words.erase(words.begin() + random.below(std::ssize(words)));
            words.insert(words.begin() + random.below(std::ssize(words) + 1), word);
            return words;
        };
        const std::vector<std::string> mine = edited("èmine");
        const std::vector<std::string> theirs = edited("êtheirs");
        const std::string text = merged_text(joined(base, " "), joined(mine, " "), joined(theirs, " "), " ");
        const std::vector<std::string> list = merged_list(base, mine, theirs);
        INFO(joined(mine, " ") << " + " << joined(theirs, " ") << " = " << text);
        for (const std::string& word : mine) {
            if (word != "èmine" && std::ranges::count(theirs, word) == 0) continue;
            CHECK_THAT(text, Contains(word) && Contains("êtheirs"));
            CHECK((std::ranges::count(list, word) == 1 && std::ranges::count(list, "êtheirs") == 1));
        }
    }
}

TEST_CASE("Courses of one name have their own progress, which follows a move", "[progress]") {
    const ScratchFolder root;
    const std::filesystem::path data = root / "data";
    const std::filesystem::path first = write_own_course(root, "a/physics");
    const std::filesystem::path second = write_own_course(root, "b/physics");
    answer_sky(first, data);
    CHECK(answers_kept(first / "01-colours.md", data) == 1);
    CHECK(answers_kept(second, data) == 0);

    std::filesystem::rename(root / "a", root / "moved");
    CHECK(answers_kept(write_own_course(root, "c/physics", "'blue', 'red'", "Another subject"), data) == 0);
    CHECK(answers_kept(root / "moved/physics", data) == 1);
    CHECK(answers_kept(second, data) == 0);
}

TEST_CASE("Progress that courses of one name shared in version 1 opens in each", "[progress]") {
    const ScratchFolder root;
    const std::filesystem::path data = root / "data";
    ProgressStore(data, "physics-course", "Student").record_attempt({{"sky"}, "B", true});
    ProgressStore(data, "physics-course", "Other").record_attempt({{"from-another-course"}, "1", true});
    for (const char* folder : {"a/physics", "b/physics"}) {
        Study study(write_own_course(root, folder), data);
        CHECK(study.store().saved()->profiles() == std::vector<std::string>{"Student"});
    }
    CHECK(answers_kept(root / "a/physics", data, "Student") == 1);

    const std::filesystem::path recorded = root / "recorded";
    ProgressStore(recorded, "physics-course").record_attempt({{"sky"}, "B", true});
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/samples/course-record-v1.json",
                          (progress_folder(recorded, "physics-course") / ".course").native());
    CHECK(course_key(recorded, root / "a/physics", load_course(root / "a/physics")) == "physics-course");
}

TEST_CASE("Leaving a computer takes all of a person's work along, and leaves none", "[progress]") {
    const ScratchFolder root;
    const std::filesystem::path lab = root / "lab";
    const std::filesystem::path course = write_own_course(root, "physics");
    answer_sky(course, lab, "Student");
    answer_sky(course, lab, "Other");
    ProgressStore store(lab, "built-in", "Student");
    store.finish_lesson("cleared");
    store.saved()->reset_lessons();
    store.refresh();
    store.explain(essay_key, {}, {"Private words"});
    Study other_window("", lab);
    other_window.use_profile("student");

    CHECK_THROWS_WITH(leave_computer(lab, store.progress(), root / "missing/work.json"), Contains("cannot be written"));
    CHECK_THROWS_WITH(leave_computer(lab, store.progress(), store.file()), Contains("would replace"));
    CHECK_THAT(leave_computer(lab, store.progress(), root / "work.json"),
               Contains("1 answer, 1 written explanation and 1 lesson step"));
    other_window.store().follow_file();
    CHECK(other_window.follow_departure());
    other_window.store().finish_lesson("a guest's");
    for (const auto& entry : std::filesystem::recursive_directory_iterator(lab)) {
        CHECK_THAT(entry.path().string(), !Contains("student"));
        if (entry.is_regular_file()) CHECK_THAT(root.read(entry.path().string()), !Contains("Student"));
    }
    CHECK_THAT(root.read("work.old-1.json"), Contains("cleared"));
    CHECK(answers_kept(course, lab, "Other") == 1);

    REQUIRE(is_progress_path(root / "work.json"));
    for (const std::filesystem::path& data : {root / "home", lab, lab}) {
        take_in_profile(data, root / "work.json");
        CHECK(answers_kept(course, data, "Student") == 1);
        CHECK(Study("", data).store().saved()->work_of("Student").explanations.at(essay_key).text == "Private words");
    }
}

TEST_CASE("Two courses of one name stay apart in the file that leaves a computer", "[progress]") {
    const ScratchFolder root;
    const std::filesystem::path a = write_own_course(root, "a/physics", "'green', 'blue'", "One");
    const std::filesystem::path b = write_own_course(root, "b/physics", "'green', 'blue'", "Two");
    answer_sky(a, root / "lab", "Student");
    {
        Study study(b, root / "lab");
        study.use_profile("Student");
        study.enter(study.course().lessons.front(), 0);
        study.answer("green");
        std::filesystem::create_directory(root / "class");
        leave_computer(root / "lab", study.progress(), root / "class/work.json");
    }
    CHECK(mark_class(root / "class", load_course(a), nullptr).finish().students.at(0).points() == 1);
    CHECK(mark_class(root / "class", load_course(b), nullptr).finish().students.at(0).points() == 0);
    for (const std::filesystem::path& data : {root / "home", root / "home", root / "lab"}) {
        take_in_profile(data, root / "class/work.json");
        for (const std::filesystem::path& course : {a, b}) {
            const Progress work = Study(course, data).store().saved()->work_of("Student");
            REQUIRE(work.attempts.size() == 1);
            CHECK(work.attempts[0].correct == (course == a));
        }
    }
}

TEST_CASE("Version 1 work on a course that has not been opened since comes back after leaving", "[progress]") {
    const ScratchFolder root;
    const std::filesystem::path a = write_own_course(root, "a/physics", "'green', 'blue'", "One");
    const std::filesystem::path b = write_own_course(root, "b/physics", "'green', 'blue'", "Two");
    ProgressStore(root / "lab", "physics-course", "Student").record_attempt({{"sky"}, "B", true});
    answer_sky(a, root / "lab", "Other");
    leave_computer(root / "lab", Study(a, root / "lab").store().saved()->work_of("Student"), root / "work.json");
    for (const std::filesystem::path& data : {root / "home", root / "lab"}) {
        take_in_profile(data, root / "work.json");
        CHECK(answers_kept(a, data, "Student") == 1);
        CHECK(answers_kept(b, data, "Student") == 1);
    }
}

TEST_CASE("A choice is still the student's own after options are inserted", "[progress]") {
    const ScratchFolder root;
    const std::filesystem::path course = write_own_course(root, "physics");
    answer_sky(course, root / "data");
    for (const char* options : {"'green', 'blue'", "'green', 'red', 'blue'"}) {
        Study study(write_own_course(root, "physics", options), root / "data");
        study.enter(study.course().lessons.front(), 0);
        CHECK(study.solved());
        CHECK_THAT(study.judgement().value().read_as, Contains("blue"));
        CHECK(study.changed_since_answered() == (study.question()->options.size() == 3));
    }
}

TEST_CASE("With a scheduler a change shows at once, and is saved when another window lets go of the lock",
          "[keeping]") {
    const ScratchFolder data;
    ProgressStore(data.path, "course").finish_lesson("earlier");
    {
        Scheduler scheduler;
        ProgressStore store(data.path, "course", "", &scheduler);
        std::optional<FileLock> other_window = lock_progress_folder(store.file().parent_path());
        store.finish_lesson("first");
        store.finish_lesson("second");
        store.poll();
        CHECK(store.busy());
        CHECK(store.progress().lessons_done.contains("second"));
        CHECK(read_progress_file(store.file()).lessons_done.size() == 1);

        other_window.reset();
        frames_until(scheduler, [&] { return store.poll(), !store.busy(); });
        CHECK(store.progress().lessons_done.size() == 3);
        CHECK(store.warning().empty());
        store.finish_lesson("as the window closes");
    }
    CHECK(ProgressStore(data.path, "course").progress().lessons_done.size() == 4);
}
