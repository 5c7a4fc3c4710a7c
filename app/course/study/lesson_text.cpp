#include "app/course/study/lesson_text.h"

#include <fmt/core.h>

#include "app/course/study/open_step.h"

namespace blockscope {
namespace {

std::string passage_as_text(std::string_view label, const RichText& text) {
    return text.empty() ? "" : fmt::format("{}{}\n\n", label, plain_text(text));
}

std::string answers_as_text(const Question& question) {
    const Exercise& exercise = *question.exercise;
    std::string text;
    for (const Passage& hint : exercise.hints) text += passage_as_text("Hint: ", question.say(hint));
    for (std::size_t i = 0; i < exercise.mistakes.size(); ++i) {
        // With some givens a mistake comes out as the right answer, or as an earlier mistake.
        const std::string typed = typed_mistake(question, exercise.mistakes[i]);
        if (judge_answer(question, typed).mistake == i)
            text += passage_as_text("If " + shown_answer(question, typed) + ": ",
                                    question.say(exercise.mistakes[i].feedback));
    }
    text += fmt::format("Answer: {}\n\n", shown_answer(question, typed_solution(question)));
    return text + passage_as_text("", question.say(exercise.solution));
}

std::string step_as_text(const std::string& title, const OpenStep& open, bool with_answers) {
    std::string text =
        fmt::format("== {} ==\n\n", title) + passage_as_text("", open.text) + passage_as_text("Try it: ", open.task);
    if (open.question) text += open.question->plain() + "\n\n";
    if (open.question && with_answers) text += answers_as_text(*open.question);
    if (!open.question || with_answers) text += passage_as_text("", open.after);
    if (with_answers) text += passage_as_text("Teacher's notes: ", open.notes);
    return text;
}

}  // namespace

std::string lesson_as_text(const Lesson& lesson, Index seed, bool with_answers) {
    LessonRunner runner;
    std::string text = lesson.title + "\n\n";
    int number = 0;
    for (const LessonStep& step : lesson.steps)
        text += step_as_text(fmt::format("{}. {}", ++number, step.title), open_step(runner, lesson, step, seed),
                             with_answers);
    for (const Exercise& exercise : lesson.exercises) {
        if (exercise.extra)
            text += step_as_text(exercise_title(lesson, exercise), open_exercise(runner, exercise, seed), with_answers);
    }
    return text;
}

}  // namespace blockscope
