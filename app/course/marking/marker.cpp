#include "app/course/marking/marker.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "app/course/assignment/hand_in.h"
#include "app/course/marking/class_files.h"
#include "app/course/question.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Without an assignment: those of the steps, and the extra ones that anyone tried.
Assignment whole_course_scheme(const Course& course, const std::vector<HandedIn>& students) {
    std::set<std::string> tried;
    for (const HandedIn& student : students) {
        for (const Attempt& attempt : student.progress.attempts) tried.insert(attempt.question.exercise);
    }
    Assignment scheme;
    for (const Lesson& lesson : course.lessons) {
        for (const Exercise& exercise : lesson.exercises) {
            if (!exercise.extra || tried.contains(exercise.id)) scheme.exercises.push_back({{exercise.id}});
        }
    }
    return scheme;
}

class ClassMarker {
public:
    /// A scheme with no id takes answers from anywhere, with any seed.
    ClassMarker(Assignment scheme, const Course& course)
        : scheme_(std::move(scheme)), exercises_(assigned_exercises(scheme_, course)) {
        for (std::size_t i = 0; i < exercises_.size(); ++i) {
            const Lesson& lesson = course.lesson_named(exercises_[i]->lesson);
            marks_.exercises.push_back({scheme_.exercises[i].id.text, scheme_.exercises[i].points,
                                        exercise_title(lesson, *exercises_[i]), lesson.title});
        }
        for (const OpenQuestion& open : scheme_.explain) marks_.explain.push_back(open.question);
    }

    ClassMarks mark(ClassFiles files, const std::stop_token& stop) {
        for (const HandedIn& handed : files.students) admit(handed);
        for (const auto& asked : questions_) {
            if (stop.stop_requested()) break;
            judge(*exercises_[asked.first.first], asked.first.second, asked.second);
        }
        for (std::size_t student = 0; student < marks_.students.size(); ++student) score(student);
        for (auto& made : mistakes_) {
            made.second.mistake.students = std::ssize(made.second.students);
            marks_.mistakes.push_back(std::move(made.second.mistake));
        }
        std::stable_sort(marks_.mistakes.begin(), marks_.mistakes.end(),
                         [](const CommonMistake& a, const CommonMistake& b) { return a.students > b.students; });
        marks_.skipped = std::move(files.skipped);
        return std::move(marks_);
    }

private:
    struct Place {
        std::size_t student = 0;
        std::size_t exercise = 0;
        std::size_t attempt = 0;
    };
    struct Work {
        /// The attempts that count, for each exercise.
        std::vector<std::vector<Attempt>> attempts;
        Index misrecorded = 0;
    };
    struct MistakeMade {
        CommonMistake mistake;
        std::set<std::size_t> students;
    };

    void admit(const HandedIn& handed) {
        MarkedStudent& student = marks_.students.emplace_back(MarkedStudent{handed.name, handed.file});
        Work& work = work_.emplace_back(Work{std::vector<std::vector<Attempt>>(exercises_.size())});
        const bool assigned = !scheme_.id.empty();
        const Progress progress = assigned ? work_on(scheme_, handed.progress) : handed.progress;
        if (assigned && progress.attempts.empty() && progress.explanations.empty())
            student.notes.emplace_back("The file holds no answers to this assignment.");

        std::map<std::string, Index> left_out;
        for (const Attempt& attempt : progress.attempts) {
            const auto found = std::find_if(exercises_.begin(), exercises_.end(), [&](const Exercise* exercise) {
                return exercise->id == attempt.question.exercise;
            });
            if (found == exercises_.end()) {
                ++left_out[assigned ? "to exercises that are not in the assignment"
                                    : "to exercises that are not in the course"];
                continue;
            }
            const std::size_t index = found - exercises_.begin();
            const Index seed = (*found)->seeded() ? attempt.question.seed : 0;
            const Index limit = scheme_.exercises[index].terms.attempts;
            std::vector<Attempt>& kept = work.attempts[index];
            if (assigned && seed != student_seed(scheme_.id, handed.name, **found)) {
                ++left_out["with a seed that is not this student's"];
            } else if (limit > 0 && std::ssize(kept) >= limit) {
                ++left_out["past the limit on attempts"];
            } else {
                questions_[{index, seed}].push_back({work_.size() - 1, index, kept.size()});
                kept.push_back(attempt);
            }
        }
        for (const auto& [why, count] : left_out)
            student.notes.push_back(fmt::format("Not counted: {} {}.", counted(count, "answer"), why));
        for (std::size_t i = 0; i < scheme_.explain.size(); ++i) {
            const auto found = progress.explanations.find(explanation_key(scheme_, i));
            student.explanations.push_back(found == progress.explanations.end() ? OpenAnswer{} : found->second);
        }
    }

    /// Poses the question once, and judges each distinct answer to it once.
    void judge(const Exercise& exercise, Index seed, const std::vector<Place>& places) {
        std::optional<Question> question;
        std::map<std::string, Judgement> judged;
        for (const Place& place : places) {
            Work& work = work_[place.student];
            Attempt& attempt = work.attempts[place.exercise][place.attempt];
            try {
                if (!question) question = pose_question(bench_, exercise, seed);
                if (!judged.contains(attempt.typed))
                    judged.emplace(attempt.typed, judge_answer(*question, attempt.typed));
            } catch (const InputError& error) {
                attempt.correct = false;
                marks_.students[place.student].notes.push_back(fmt::format(
                    "An answer to {} could not be checked, and counts as wrong: {}", exercise.id, error.what()));
                continue;
            }
            const Judgement& judgement = judged.at(attempt.typed);
            const bool correct = judgement.verdict == AnswerVerdict::Correct;
            if (correct != attempt.correct) ++work.misrecorded;
            attempt.correct = correct;
            if (judgement.verdict == AnswerVerdict::Wrong) count_mistake(place, seed, judgement);
        }
    }

    void count_mistake(const Place& place, Index seed, const Judgement& judgement) {
        MistakeMade& made = mistakes_[{place.exercise, judgement.mistake, judgement.mistake ? 0 : seed,
                                       judgement.mistake ? "" : judgement.read_as}];
        if (made.students.empty())
            made.mistake = {exercises_[place.exercise]->id, judgement.read_as, plain_text(judgement.feedback)};
        made.students.insert(place.student);
    }

    void score(std::size_t index) {
        MarkedStudent& student = marks_.students[index];
        const Work& work = work_[index];
        for (std::size_t i = 0; i < exercises_.size(); ++i) {
            const std::vector<Attempt>& attempts = work.attempts[i];
            ExerciseMark& mark = student.marks.emplace_back(ExerciseMark{status_of(attempts)});
            for (const Attempt& attempt : attempts) mark.typed.push_back(attempt.typed);
            const bool own_work = std::any_of(attempts.begin(), attempts.end(), [](const Attempt& attempt) {
                return attempt.correct && !attempt.help.solution;
            });
            if (own_work) {
                mark.points = scheme_.exercises[i].points *
                              (mark.status == ExerciseStatus::RightFirstTry ? 1 : scheme_.after_help);
            } else if (mark.status == ExerciseStatus::RightAfterHelp) {
                student.notes.push_back(
                    fmt::format("No points for {}: its solution was read first.", exercises_[i]->id));
            }
        }
        if (work.misrecorded > 0)
            student.notes.push_back(
                fmt::format("The check overturned {}.", counted(work.misrecorded, "recorded verdict")));
    }

    Assignment scheme_;
    std::vector<const Exercise*> exercises_;
    Workbench bench_;
    ClassMarks marks_;
    std::vector<Work> work_;
    /// By exercise and seed.
    std::map<std::pair<std::size_t, Index>, std::vector<Place>> questions_;
    /// By exercise, and then by known mistake or else by seed and answer.
    std::map<std::tuple<std::size_t, std::optional<std::size_t>, Index, std::string>, MistakeMade> mistakes_;
};

}  // namespace

ClassMarks mark_class(const std::filesystem::path& folder, const Course& course, const Assignment* assignment,
                      const std::stop_token& stop) {
    ClassFiles files = read_class_files(folder, assignment, stop);
    ClassMarker marker(assignment != nullptr ? *assignment : whole_course_scheme(course, files.students), course);
    return marker.mark(std::move(files), stop);
}

}  // namespace blockscope
