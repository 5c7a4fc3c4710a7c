#include "app/course/classroom/assignment/assignment.h"

#include "app/course/classroom/assignment/assignment_draft.h"
#include "app/course/classroom/assignment/assignment_text.h"
#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/progress/progress_file.h"
#include "app/course/study/study.h"
#include "app/session/settings/model_settings.h"
#include "app/session/user_state/kept_draft.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using Catch::Contains;

TEST_CASE("A version 1 assignment is read, written and read again", "[classroom]") {
    const std::filesystem::path sample = BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml";
    CHECK(is_assignment_path(sample));
    CHECK_FALSE(is_assignment_path(BLOCKSCOPE_TEST_DIR "/samples/scene-v1.toml"));
    Assignment first = read_assignment(sample);
    first.title = "\"Σ\" <b> \\";
    const ScratchFolder folder;
    first.course = folder / "my lessons";
    const Assignment read = read_assignment(folder.write("a.toml", assignment_text(first, folder.path)));
    CHECK(read.title == first.title);
    CHECK(read.course == first.course);
    CHECK(read.id == "week-3");
    CHECK(read.points() == 7);
    REQUIRE(read.exercises.size() == 3);
    CHECK(read.exercises[0].terms == ExerciseTerms{2, true, false});
    CHECK(read.exercises[1].terms == ExerciseTerms{2, false, false});
    CHECK(read.exercises[2].terms == ExerciseTerms{1, true, false});
    CHECK(read.explain.at(0).scene.get(setting::model) == "six");
}

TEST_CASE("A bad assignment is refused with its line", "[classroom]") {
    const Course course = load_course();
    const auto problem = [&](const std::string& rest) -> std::string {
        try {
            assigned_exercises(parse_assignment("title = 'T'\n" + rest, "a.toml"), course);
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    };
    CHECK_THAT(problem("version = 2"), Contains("line 2") && Contains("version 2"));
    CHECK_THAT(problem("atempts = 2"), Contains("line 2") && Contains("\"attempts\""));
    CHECK_THAT(problem("attempts = 1.5"), Contains("whole number"));
    CHECK_THAT(problem(""), Contains("asks nothing"));
    CHECK_THAT(problem("[[exercise]]\nid = 'six-colums'"), Contains("line 3") && Contains("\"six-columns\""));
    CHECK_THAT(problem("[[exercise]]\nid = 'a'\npoints = -1"), Contains("line 4"));
    CHECK_THAT(problem("[[exercise]]\nid = 'a'\n[[exercise]]\nid = 'A'"), Contains("already on line 3"));
}

TEST_CASE("A seed follows the name and not its spelling", "[classroom]") {
    const Course course = load_course();
    const Exercise& seeded = course.exercise_named("split-heads-shape");
    // Worked out apart from this code. Files already handed in depend on it.
    constexpr Index known = 885518;
    for (const char* name : {"Élève Un", " ÉLÈVE \u00A0UN ", "e\u0301le\u0300ve un", "ÉlèveUn"})
        CHECK(student_seed("week-3", name, seeded) == known);
    CHECK(student_seed("week-3", "Élève Deux", seeded) != known);
    CHECK(student_seed("week-4", "Élève Un", seeded) != known);
    CHECK(student_seed("week-3", "Élève Un", course.exercise_named("six-columns")) == 0);
    CHECK(hand_in_file_name("Week 3: heads", "../a/b") == "Week 3 heads - a b.json");
}

TEST_CASE("Attempts run out for good, and only the assignment is handed in", "[classroom]") {
    const Assignment assignment = read_assignment(BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml");
    const ScratchFolder folder;
    const std::string essay(3000, 'w');
    for (const char* typed : {"0-5", "1-2, 3-4, 5-6", "0-1, 2-3, 4-5"}) {
        Study study("", folder.path);
        study.use_profile("Student");
        const Exercise& exercise = study.course().exercise_named("six-columns");
        study.enter_assigned(exercise, assigned_question(assignment, "Student", exercise), assignment.terms);
        study.answer("no idea");
        study.answer(typed);
        CHECK_FALSE(study.solved());
        study.store().record_attempt({{"six-columns"}, "0-5", false});
        study.store().explain(explanation_keys(assignment, {})[0], {}, {essay, "loops = 2\n"});
    }
    const ProgressStore store(folder.path, "built-in", "student");
    const Progress handed = parse_progress(progress_text(work_on(assignment, store.progress())), "handed");
    CHECK(store.progress().attempts.size() == 5);
    CHECK(handed.attempts.size() == 2);
    CHECK(handed.explanations.at(explanation_keys(assignment, handed)[0]).text == essay);
}

TEST_CASE("A corrected title keeps an assignment's id, and another assignment gets its own", "[classroom]") {
    AssignmentDraft draft{.title = "Week 4", .ticked = {{"", "six-columns"}, {"", "ouro-cache"}, {"mine", "other"}}};
    const Assignment first = draft.assignment("");
    CHECK(first.id == "week-4");
    CHECK(first.exercises.size() == 2);
    draft.note_saved(first, "a.toml");

    draft.title = "Week 3";
    CHECK(draft.assignment("").id == "week-4");
    draft.same_assignment = false;
    CHECK(draft.assignment("", &first).id == "week-3");
    draft.same_assignment.reset();
    draft.note_saved(draft.assignment(""), "b.toml");

    // The real week 4, made by changing the form's title and ticks.
    draft.title = "Week 4";
    draft.ticked = {{"", "embedding-shape"}};
    CHECK(draft.assignment("").id == "week-4-2");

    // On another computer, the form is filled in again and saved over the file.
    const AssignmentDraft again{.title = "Week three", .ticked = {{"", "six-columns"}, {"", "ouro-cache"}}};
    CHECK(again.assignment("", &first).id == "week-4");
    CHECK(again.assignment("").id == "week-three");
}

TEST_CASE("Two windows fill in one kept form", "[classroom]") {
    const ScratchFolder data;
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/samples/assignment-form-v1.json", data / "form.json");
    KeptDraft<AssignmentDraft> one(UserState(data.path), "form.json");
    KeptDraft<AssignmentDraft> other(UserState(data.path), "form.json");
    CHECK((one.sync() && other.sync()));
    CHECK(one.draft.text() == data.read("form.json"));
    CHECK(one.draft.assignment("").id == "wek-3");

    one.draft.instructions = "By Friday.";
    one.draft.ticked.push_back({"", "ouro-cache"});
    other.draft.terms.attempts = 3;
    other.draft.ticked.push_back({"", "embedding-shape"});
    CHECK_FALSE(one.sync());
    CHECK(other.stale());
    CHECK((other.sync() && one.sync()));
    CHECK(one.draft == other.draft);
    CHECK(one.draft.instructions == "By Friday.");
    CHECK(one.draft.terms.attempts == 3);
    CHECK(one.draft.ticked.size() == 3);
}

TEST_CASE("An explanation follows its question when another is put before it", "[classroom]") {
    Assignment assignment{.id = "week", .explain = {{"New?"}, {"Why?"}, {"Reworded?"}}};
    Progress progress;
    progress.explanations[{"explain-1", 0, "week"}] = {.text = "Because.", .question = "Why?"};
    progress.explanations[{"explain-3", 0, "week"}] = {.text = "So.", .question = "How?"};
    const std::vector<QuestionKey> keys = explanation_keys(assignment, progress);
    CHECK_FALSE(progress.explanations.contains(keys[0]));
    CHECK(progress.explanations.at(keys[1]).text == "Because.");
    CHECK(progress.explanations.at(keys[2]).text == "So.");
}
