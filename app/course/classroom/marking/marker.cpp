#include "app/course/classroom/marking/marker.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/classroom/marking/students.h"
#include "app/course/exercises/recorded_answer.h"
#include "app/platform/folders.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Steps<> noting_problem(Steps<>& steps, std::string& problem) {
    try {
        co_await steps;
    } catch (const InputError& error) {
        problem = error.what();
    }
}

/// Without an assignment: the exercises of the steps, and the extra ones that anyone tried. A retired exercise takes
/// the place of its replacement if the class tried only the older one.
Assignment whole_course_scheme(const Course& course, const std::vector<HandedIn>& students) {
    std::set<std::string> tried;
    for (const HandedIn& student : students) {
        if (!student.progress) continue;
        for (const Attempt& attempt : student.progress->attempts) tried.insert(attempt.question.exercise);
    }
    std::map<std::string, std::string> stand_ins;
    for (const std::string& id : tried) {
        const Exercise* exercise = course.find_exercise(id);
        if (exercise != nullptr && !tried.contains(exercise->replaced_by.text))
            stand_ins[exercise->replaced_by.text] = id;
    }
    Assignment scheme;
    for (const Lesson& lesson : course.lessons) {
        for (const Exercise* exercise : lesson.every_exercise()) {
            if (stand_ins.contains(exercise->id)) {
                scheme.exercises.push_back({{stand_ins.at(exercise->id)}});
            } else if (exercise->replaced_by.empty() && (!exercise->extra || tried.contains(exercise->id))) {
                scheme.exercises.push_back({{exercise->id}});
            }
        }
    }
    return scheme;
}

/// An attempt, and what today's exercise makes of it.
struct CheckedAttempt {
    /// With the verdict that was recorded.
    Attempt attempt;
    const Exercise* exercise = nullptr;
    /// Null if the answer can no longer be given, or if `problem` says why it could not be checked.
    std::shared_ptr<const Judgement> judgement;
    std::string problem;
    bool changed = false;

    bool correct() const {
        return judgement ? judgement->verdict == AnswerVerdict::Correct : problem.empty() && attempt.correct;
    }
    /// The student was told that it was right, so it was no help to them and used up no attempt.
    bool was_misread() const { return attempt.correct && judgement && judgement->verdict == AnswerVerdict::Unreadable; }
};

/// Only an LMS keeps a verdict without its text, and an assignment that was done in one records the LMS's id.
bool lacks_text_without_cause(const Attempt& attempt, const Progress& progress) {
    const std::string& assignment = attempt.question.assignment;
    return attempt.typed.empty() && !assignment.empty() && !progress.seeded_by.contains(assignment);
}

/// Empty if the check went as it did for the student.
std::string note_on(const CheckedAttempt& checked) {
    const std::string& id = checked.exercise->id;
    const std::string_view then = checked.attempt.correct ? "right" : "wrong";
    if (!checked.problem.empty())
        return fmt::format("An answer to {} could not be checked, and counts as wrong: {}", id, checked.problem);
    if (checked.attempt.typed.empty())
        return fmt::format("An answer to {} has no text, as when an LMS had no room for it. It stays {}.", id, then);
    if (!checked.judgement) {
        return fmt::format("{} has changed since it was answered, and no longer offers that answer. It stays {}.", id,
                           then);
    }
    std::string change = checked.changed ? id + " has changed since it was answered." : "";
    if (checked.correct() == checked.attempt.correct) return change;
    const std::string_view now = checked.was_misread() ? "cannot be read" : checked.correct() ? "is right" : "is wrong";
    return fmt::format(
        "The answer {} to {} was recorded as {}, and {} now. {}", quoted_answer(checked.attempt.typed), id, then, now,
        checked.changed ? change : "An earlier Blockscope may have misread it, or the exercise has changed.");
}

class ClassMarker {
public:
    /// A scheme with no id takes answers from anywhere, with any seed.
    ClassMarker(Assignment scheme, const Course& course)
        : scheme_(std::move(scheme)), course_(course), exercises_(assigned_exercises(scheme_, course)) {
        for (std::size_t i = 0; i < exercises_.size(); ++i) {
            const Lesson& lesson = course.lesson_named(exercises_[i]->lesson);
            marks_.exercises.push_back({scheme_.exercises[i].id.text, scheme_.exercises[i].points,
                                        exercise_title(lesson, *exercises_[i]), lesson.title});
            columns_[exercises_[i]->id] = {i, exercises_[i]};
        }
        for (const OpenQuestion& open : scheme_.explain) marks_.explain.push_back(open.question);
        marks_.title = scheme_.title;
        if (!assigned()) add_retired_to_columns();
    }

    Steps<ClassMarks> mark(Roll& roll) {
        for (HandedIn& handed : roll.students) {
            admit(handed);
            co_await Pause();
        }
        std::map<std::pair<const Exercise*, Index>, std::vector<CheckedAttempt*>> questions;
        for (Work& work : work_) {
            for (std::vector<CheckedAttempt>& attempts : work) {
                for (CheckedAttempt& each : attempts)
                    questions[{each.exercise, each.attempt.question.seed}].push_back(&each);
            }
        }
        const Index all = std::ssize(questions);
        Index done = 0;
        for (const auto& [asked, attempts] : questions) {
            co_await judge(*asked.first, asked.second, attempts);
            co_await Pause(all + ++done * (marking_stages - 1), all * marking_stages);
        }
        for (std::size_t student = 0; student < marks_.students.size(); ++student) {
            score(student);
            co_await Pause();
        }
        for (auto& made : mistakes_) {
            made.second.mistake.students = std::ssize(made.second.students);
            marks_.mistakes.push_back(std::move(made.second.mistake));
        }
        std::ranges::stable_sort(marks_.mistakes, std::greater(), &CommonMistake::students);
        marks_.skipped = std::move(roll.skipped);
        co_return std::move(marks_);
    }

private:
    /// A student's attempts, for each exercise of the scheme.
    using Work = std::vector<std::vector<CheckedAttempt>>;
    struct MistakeMade {
        CommonMistake mistake;
        std::set<std::size_t> students;
    };

    bool assigned() const { return !scheme_.id.empty(); }

    void add_retired_to_columns() {
        for (const Lesson& lesson : course_.lessons) {
            for (const Exercise& old : lesson.retired) {
                if (const auto column = columns_.find(old.replaced_by.text); column != columns_.end())
                    columns_.try_emplace(old.id, column->second.first, &old);
            }
        }
    }

    std::string note_on_no_answers(const Progress& all) const {
        std::set<std::string> others;
        for (const Attempt& attempt : all.attempts) others.insert(quoted_answer(attempt.question.assignment));
        for (const auto& entry : all.explanations) others.insert(quoted_answer(entry.first.assignment));
        others.erase(quoted_answer(""));
        return "The file holds no answers to this assignment." +
               (others.empty() ? ""
                               : fmt::format(" It has answers to the one with the id {}.",
                                             listed({others.begin(), others.end()}, "and")));
    }

    void admit(HandedIn& handed) {
        MarkedStudent& student = marks_.students.emplace_back(std::move(handed.row));
        Work& work = work_.emplace_back(exercises_.size());
        student.marked = handed.progress.has_value();
        const Progress all = std::move(handed.progress).value_or(Progress{});
        const Progress progress = assigned() ? work_on(scheme_, all) : all;
        if (student.marked && assigned() && !progress.has_work()) student.notes.push_back(note_on_no_answers(all));
        if (handed.names.empty()) handed.names.insert(student.name);
        for (const auto& entry : progress.seeded_by) handed.names.insert(entry.second);

        std::map<std::string, Index> left_out;
        for (Attempt attempt : progress.attempts) {
            const auto column = columns_.find(attempt.question.exercise);
            if (column == columns_.end()) {
                ++left_out[assigned() ? "to exercises that are not in the assignment"
                                      : "to exercises that are not in the course"];
                continue;
            }
            const Exercise& exercise = *column->second.second;
            if (!exercise.seeded()) attempt.question.seed = 0;
            if (assigned() && std::ranges::none_of(handed.names, [&](const std::string& name) {
                    return attempt.question.seed == student_seed(scheme_.id, name, exercise);
                })) {
                ++left_out["with a seed that is not this student's"];
            } else {
                CheckedAttempt checked{std::move(attempt), &exercise};
                if (lacks_text_without_cause(checked.attempt, progress))
                    checked.problem = "it has no text, and the work was not done in an LMS.";
                work[column->second.first].push_back(std::move(checked));
            }
        }
        for (const auto& [why, count] : left_out)
            student.notes.push_back(fmt::format("Not counted: {} {}.", counted(count, "answer"), why));
        admit_explanations(student, progress);
    }

    void admit_explanations(MarkedStudent& student, const Progress& progress) const {
        for (const QuestionKey& key : explanation_keys(scheme_, progress)) {
            const auto found = progress.explanations.find(key);
            const OpenAnswer& given =
                student.explanations.emplace_back(found == progress.explanations.end() ? OpenAnswer{} : found->second);
            const std::size_t number = student.explanations.size();
            if (!given.question.empty() && given.question != scheme_.explain[number - 1].question)
                student.notes.push_back(fmt::format("Explanation {} has changed since it was answered. It asked: {}",
                                                    number, given.question));
        }
    }

    /// Poses the question once, and judges each distinct answer to it once.
    Steps<> judge(const Exercise& exercise, Index seed, const std::vector<CheckedAttempt*>& attempts) {
        std::optional<Question> question;
        std::map<std::string, std::shared_ptr<const Judgement>> judged;
        const auto check = [&](CheckedAttempt& each) {
            if (!question) question = pose_question(runner_, exercise, seed);
            each.changed = has_changed_since(*question, each.attempt);
            const std::optional<std::string> typed = typed_today(*question, each.attempt);
            if (!typed) return;
            if (!judged.contains(*typed))
                judged.emplace(*typed, std::make_shared<Judgement>(judge_answer(*question, *typed)));
            each.judgement = judged.at(*typed);
            const bool is_file = exercise.kind == ExerciseKind::Tensors && !each.judgement->read_as.empty();
            each.attempt.typed = is_file ? each.judgement->read_as : *typed;
        };
        for (CheckedAttempt* each : attempts) {
            Steps<> checking = runner_.attempt_in_steps([&] { check(*each); });
            co_await noting_problem(checking, each->problem);
        }
    }

    void count_mistake(std::size_t student, std::size_t column, const CheckedAttempt& checked) {
        const Judgement& judgement = *checked.judgement;
        MistakeMade& made = mistakes_[{column, checked.exercise->id, judgement.mistake,
                                       judgement.mistake ? 0 : checked.attempt.question.seed,
                                       judgement.mistake ? "" : judgement.read_as}];
        if (made.students.empty())
            made.mistake = {exercises_[column]->id, judgement.read_as, plain_text(judgement.feedback),
                            checked.attempt.question};
        made.students.insert(student);
    }

    /// The attempts that count, with today's verdicts. Adds those past the limit to `late`, and gives `mark` its
    /// feedback.
    std::vector<Attempt> attempts_that_count(std::size_t student, std::size_t column, Index& late, ExerciseMark& mark) {
        std::vector<std::string>& notes = marks_.students[student].notes;
        const std::vector<CheckedAttempt>& all = work_[student][column];
        const Index limit = scheme_.exercises[column].terms.attempts;
        std::vector<Attempt> kept;
        for (const CheckedAttempt& each : all) {
            if (limit > 0 && std::ssize(kept) >= limit) {
                ++late;
                continue;
            }
            if (const std::string note = note_on(each); !note.empty() && std::ranges::count(notes, note) == 0)
                notes.push_back(note);
            if (each.was_misread() && &each != &all.back()) continue;
            kept.push_back(each.attempt);
            kept.back().correct = each.correct();
            if (!each.judgement || each.judgement->verdict != AnswerVerdict::Wrong) continue;
            count_mistake(student, column, each);
            mark.feedback = plain_text(each.judgement->feedback);
        }
        return kept;
    }

    void score(std::size_t index) {
        MarkedStudent& student = marks_.students[index];
        Index late = 0;
        double unchecked = 0;
        for (std::size_t i = 0; i < exercises_.size(); ++i) {
            ExerciseMark& mark = student.marks.emplace_back();
            const std::vector<Attempt> attempts = attempts_that_count(index, i, late, mark);
            mark.status = status_of(attempts);
            for (const Attempt& attempt : attempts) mark.typed.push_back(attempt.typed);
            mark.points = scheme_.exercises[i].points * share_earned(attempts, scheme_.after_help);
            const auto first_right = std::ranges::find_if(work_[index][i], &CheckedAttempt::correct);
            if (mark.points > 0 && !first_right->judgement) unchecked += mark.points;
            if (mark.status == ExerciseStatus::RightAfterHelp && !solved_without_solution(attempts)) {
                student.notes.push_back(
                    fmt::format("No points for {}: its solution was read first.", exercises_[i]->id));
            }
        }
        if (unchecked > 0) {
            student.notes.insert(student.notes.begin(),
                                 fmt::format("Not checked: {} from verdicts in the file, which a student can edit.",
                                             points_label(unchecked)));
        }
        if (late > 0)
            student.notes.push_back(
                fmt::format("Not counted: {} past the limit on attempts.", counted(late, "answer")));
    }

    Assignment scheme_;
    const Course& course_;
    std::vector<const Exercise*> exercises_;
    /// By an exercise's id: the place in the scheme where it counts, and the exercise itself.
    std::map<std::string, std::pair<std::size_t, const Exercise*>> columns_;
    LessonRunner runner_;
    ClassMarks marks_;
    std::vector<Work> work_;
    /// By exercise, and then by known mistake or else by seed and answer.
    std::map<std::tuple<std::size_t, std::string, std::optional<std::size_t>, Index, std::string>, MistakeMade>
        mistakes_;
};

}  // namespace

Steps<ClassMarks> mark_class(const Path& path, const Course& course, const Assignment* assignment) {
    std::vector<Path> inputs = course.files;
    if (assignment != nullptr) inputs.push_back(assignment->file);
    std::vector<Submission> submissions = co_await read_class_files(path, course, assignment, inputs);
    if (is_folder(path)) {
        for (const Submission& each : submissions) inputs.push_back(path / each.file);
    } else {
        inputs.push_back(path);
    }

    Roll roll = students_of(std::move(submissions));
    ClassMarker marker(assignment != nullptr ? *assignment : whole_course_scheme(course, roll.students), course);
    ClassMarks marks = co_await marker.mark(roll);
    marks.inputs = std::move(inputs);
    co_return marks;
}

}  // namespace blockscope
