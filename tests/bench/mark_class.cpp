// Measures marking 300 generated files, from reading the course to the CSV. The assignment has a seeded and a fixed
// exercise of each kind that the course has; students make a known mistake before the right answer one time in three.
#include <fmt/core.h>

#include <chrono>
#include <ctime>
#include <set>

#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/classroom/marking/marker.h"
#include "app/course/exercises/question.h"
#include "app/course/progress/progress_file.h"
#include "support/scratch_folder.h"

using namespace blockscope;

namespace {

Assignment assignment_of_each_kind(const Course& course) {
    Assignment assignment{.id = "bench"};
    std::set<std::pair<ExerciseKind, bool>> taken;
    for (const Lesson& lesson : course.lessons) {
        for (const Exercise& exercise : lesson.exercises) {
            if (taken.emplace(exercise.kind, exercise.seeded()).second) assignment.exercises.push_back({{exercise.id}});
        }
    }
    return assignment;
}

}  // namespace

int main() {
    constexpr Index students = 300;
    const Course course = load_course();
    const Assignment assignment = assignment_of_each_kind(course);
    const ScratchFolder folder;
    LessonRunner bench;
    Random random(1);
    std::size_t answers = 0;
    std::set<QuestionKey> questions;
    for (Index student = 1; student <= students; ++student) {
        Progress progress{"built-in", fmt::format("Student {}", student)};
        for (const Exercise* exercise : assigned_exercises(assignment, course)) {
            const QuestionKey key = assigned_question(assignment, progress.profile, *exercise);
            const Question question = pose_question(bench, *exercise, key.seed);
            if (!exercise->mistakes.empty() && random.below(3) == 0)
                progress.attempts.push_back({key, typed_mistake(question, exercise->mistakes.front())});
            progress.attempts.push_back({key, typed_solution(question), true});
            questions.insert(key);
        }
        answers += progress.attempts.size();
        folder.write(progress.profile + ".json", progress_text(progress));
    }

    const auto start = std::chrono::steady_clock::now();
    const std::clock_t cpu_start = std::clock();
    const ClassMarks marks = mark_class(folder.path, load_course(), &assignment).finish();
    folder.write("marks.csv", marks_csv(marks));
    const double cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    fmt::print("{} files, {} exercises, {} distinct questions, {} answers: {:.2f} s, {:.2f} s of CPU (target 5 s)\n",
               marks.students.size(), marks.exercises.size(), questions.size(), answers, taken.count(), cpu);

    Index solved = 0;
    for (const MarkedStudent& student : marks.students)
        solved += student.count(ExerciseStatus::RightFirstTry) + student.count(ExerciseStatus::RightAfterHelp);
    if (solved == students * std::ssize(marks.exercises)) return 0;
    fmt::print(stderr, "Every exercise was solved, but only {} were marked so.\n", solved);
    return 1;
}
