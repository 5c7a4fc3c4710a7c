#pragma once

#include "app/course/answers/number.h"
#include "app/course/expressions/scope.h"
#include "app/course/format/rich_text.h"

namespace blockscope {

constexpr Index default_exercise_seed = 1;

/// An exercise with one seed's givens. The exercise and the runner must outlive it.
struct Question {
    const Exercise* exercise = nullptr;
    /// 0 for an exercise that takes none.
    Index seed = 0;
    /// For a fault, that of the sound model.
    LessonScope scope;
    /// What the learner is shown.
    Scene scene;
    RichText text;
    /// In the order shown, and each one's place in the exercise.
    std::vector<TextLine> options;
    std::vector<std::size_t> sources;
    NumberForm form;

    RichText say(const Passage& passage) const { return parse_markdown(scope.markdown(passage)); }
    std::vector<std::string> plain_options() const;
    /// "Type a shape, such as 4 × 6."
    std::string how_to_answer() const;
    /// The text, the lettered options and the unit: all that is needed to answer on paper.
    std::string plain() const;
    /// What "Show me" opens.
    Scene proof() const;
};

/// Throws an InputError with the place of whatever cannot be evaluated.
Question pose_question(LessonRunner& runner, const Exercise& exercise, Index seed = default_exercise_seed);

enum class AnswerVerdict { Correct, Wrong, Unreadable };
constexpr std::array<std::string_view, 3> names(AnswerVerdict /*tag*/) {
    return {"correct", "wrong", "unreadable"};
}

struct Judgement {
    AnswerVerdict verdict = AnswerVerdict::Unreadable;
    std::string read_as;
    RichText feedback;
    /// The exercise's known mistake that it matches.
    std::optional<std::size_t> mistake;
};

/// Checks an answer against the question's own scene. Nothing that is typed makes it throw.
Judgement judge_answer(const Question& question, std::string_view typed);

/// A readable answer for people to read: as it was typed, unless it is a file.
std::string shown_answer(const Question& question, const std::string& typed);

/// The right answer, and a known mistake's, as one would type them.
std::string typed_solution(const Question& question);
std::string typed_mistake(const Question& question, const KnownMistake& mistake);

/// The answer that the live scene gives to a click or a goal: what is selected, or what was changed. Empty if nothing.
std::string typed_from_scene(const Question& question, const View& view);

}  // namespace blockscope
