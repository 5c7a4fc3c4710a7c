#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/course/format/passage.h"
#include "engine/base/enum_names.h"

namespace blockscope {

constexpr Index lesson_format_version = 1;

/// What the lesson, a step and an exercise can each set. A step's and an exercise's include what they inherit.
struct Backdrop {
    using Settings = std::vector<std::pair<std::string, Passage>>;
    /// The lesson's, then the step's, then the exercise's. Values may hold {{expressions}}.
    std::vector<Settings> scenes;
    std::map<std::string, Passage, std::less<>> givens;
    /// The givens are drawn again until all of these hold.
    std::vector<Passage> requirements;
    /// Claims that `lessons check` proves.
    std::vector<Passage> claims;
    /// One per column: "dataflow/inspector" stacks two panels.
    std::vector<Passage> panels;
    std::vector<std::string> controls{"transport"};
    std::vector<Passage> spotlight;
    /// The figures leave out their buttons and small print.
    bool plain = false;
    /// The lesson's. A model's path is taken from its folder.
    std::string file;

    std::vector<std::vector<std::string>> panel_columns() const;
};

enum class ExerciseKind { Choice, Number, Shape, Columns, Order, Click, Cell, Goal, Fault, Tensors };
constexpr std::array<std::string_view, 10> names(ExerciseKind /*tag*/) {
    return {"choice", "number", "shape", "columns", "order", "click", "cell", "goal", "fault", "tensors"};
}

enum class ExerciseGrade { Easy, Medium, Hard };
constexpr std::array<std::string_view, 3> names(ExerciseGrade /*tag*/) {
    return {"easy", "medium", "hard"};
}

struct KnownMistake {
    /// Written as the exercise's own answer is.
    Passage answer;
    /// For a goal: the condition that marks this mistake, of which `answer` is one example.
    Passage when;
    Passage feedback;
};

struct Exercise {
    std::string id;
    /// The id of the lesson that holds it.
    std::string lesson;
    Passage place;
    ExerciseKind kind = ExerciseKind::Number;
    ExerciseGrade grade = ExerciseGrade::Easy;
    Backdrop backdrop;
    /// Only for practice and worksheets: no step shows it.
    bool extra = false;
    /// What an extra one is known by, if its author says.
    std::string title;
    /// A choice that is never marked or recorded. Its answer is what then happens.
    bool is_prediction = false;
    /// Offered nowhere, but still posed and marked when its id is named. It is also `extra`.
    bool retired = false;
    /// For a retired exercise: the id of the one that is offered in its place, if any.
    Passage replaced_by;

    Passage question;
    /// An expression; for a goal, settings that reach it. A fault, an order and tensors have none.
    Passage answer;
    std::vector<Passage> also;
    std::vector<KnownMistake> mistakes;
    std::vector<Passage> hints;
    Passage solution;
    /// "Show me": changes to the scene, and the panels if they differ.
    Backdrop::Settings show;
    std::vector<Passage> show_panels;

    // Numbers and cells.
    std::string unit;
    /// The answer from the numbers that the question shows, which are rounded to `decimals`.
    Passage working;
    int decimals = 2;
    std::optional<double> tolerance;

    // Choices, orders and faults.
    std::vector<Passage> options;
    bool shuffle = false;
    /// The op that each option of an order stands for.
    std::vector<Passage> ops;
    Passage fault;
    std::vector<Passage> repairs;

    // Columns: the tensor to paint on, and what each range belongs to.
    Passage matrix;
    std::string owner = "head";

    Passage goal;
    /// The settings that may be changed to reach the goal.
    std::vector<std::string> allow;

    // Tensors: those that the learner is given, and those that their file must hold.
    std::vector<Passage> inputs;
    std::vector<Passage> outputs;

    /// Whether another seed gives another question.
    bool seeded() const;
};

struct LessonStep {
    std::string id;
    std::string title;
    Passage place;
    Backdrop backdrop;
    Passage text;
    /// Shown once the exercise is answered or the wait is over.
    Passage after;
    Passage notes;

    /// A condition on the live scene, what to tell the learner, and settings that meet it.
    Passage wait;
    Passage task;
    Backdrop::Settings done_by;

    /// Among the lesson's exercises.
    std::optional<std::size_t> exercise;
    std::optional<Exercise> prediction;
    /// The ids of earlier steps that it has taken the place of.
    std::vector<std::string> former_ids;
    /// The glossary terms that it explains.
    std::vector<Passage> introduces;
};

struct Lesson {
    std::string id;
    std::string title;
    /// The digits that its file's name begins with, if any.
    std::optional<Index> number;
    Passage place;
    Passage summary;
    Index minutes = 10;
    /// Slides for a teacher, which are no part of a learner's path.
    bool is_demonstration = false;
    std::vector<LessonStep> steps;
    /// Those on offer.
    std::vector<Exercise> exercises;
    std::vector<Exercise> retired;

    /// By id or former id, or by number from 1.
    std::optional<std::size_t> find_step(std::string_view name) const;
    /// Those on offer, and then the retired ones.
    std::vector<const Exercise*> every_exercise() const;
    const Exercise* exercise_of(const LessonStep& step) const {
        return step.exercise ? &exercises[*step.exercise] : nullptr;
    }
};

/// What an exercise is known by: its step's title or, if it has no step, its own or else its id as words.
std::string exercise_title(const Lesson& lesson, const Exercise& exercise);

/// The palette's colour that a term carries.
enum class TermColour { None, Stream, Norm, Attention, Ffn, Link };
constexpr std::array<std::string_view, 6> names(TermColour /*tag*/) {
    return {"none", "stream", "norm", "attention", "ffn", "link"};
}

struct GlossaryTerm {
    std::string name;
    std::vector<std::string> also;
    TermColour colour = TermColour::None;
    /// One of its names is also an everyday word, so it counts as used only where it is written as a [[term]].
    bool is_everyday = false;
    /// Ringed in the panels while the pointer is on the term.
    std::vector<std::string> tensors;
    Passage meaning;
};

}  // namespace blockscope
