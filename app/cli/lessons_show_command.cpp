#include <fmt/core.h>

#include "app/cli/course_commands.h"
#include "app/course/format/course.h"
#include "app/course/study/open_step.h"

namespace blockscope {
namespace {

void print_passage(std::string_view label, const RichText& text) {
    if (!text.empty()) fmt::print("{}{}\n\n", label, plain_text(text));
}

void print_answers(const Question& question) {
    const Exercise& exercise = *question.exercise;
    for (const Passage& hint : exercise.hints) print_passage("Hint: ", question.say(hint));
    for (std::size_t i = 0; i < exercise.mistakes.size(); ++i) {
        // With some givens a mistake comes out as the right answer, or as an earlier mistake.
        const std::string typed = typed_mistake(question, exercise.mistakes[i]);
        if (judge_answer(question, typed).mistake == i)
            print_passage("If " + typed + ": ", question.say(exercise.mistakes[i].feedback));
    }
    fmt::print("Answer: {}\n\n", typed_solution(question));
    print_passage("", question.say(exercise.solution));
}

class LessonsShowCommand final : public Command {
public:
    LessonsShowCommand() {
        name = "lessons show";
        summary = "Prints a lesson as text, with its numbers filled in.";
        example = "blockscope lessons show 04-columns --answers";
    }

    void declare(Arguments& arguments) override {
        arguments.text("lesson", lesson_, "A lesson's id or number, or its file", true);
        arguments.text("--course", course_, "A folder of your own lessons");
        arguments.integer("--seed", seed_, 0, "The seed of its exercises; 1 by default");
        arguments.flag("--answers", answers_, "Also prints hints, answers, known mistakes and teacher's notes");
    }

    int run() override {
        const bool is_file = lesson_.find('.') != std::string::npos && is_course_path(lesson_);
        const Course course = load_course(is_file ? lesson_ : course_);
        if (is_file && !course.problems.empty()) throw InputError(course.problems.front());
        const Lesson& lesson =
            is_file && !course.lessons.empty() ? course.lessons.front() : course.lesson_named(lesson_);
        LessonRunner runner;
        const Index seed = seed_.value_or(default_exercise_seed);
        fmt::print("{}\n\n", lesson.title);
        int number = 0;
        for (const LessonStep& step : lesson.steps)
            print_step(fmt::format("{}. {}", ++number, step.title), open_step(runner, lesson, step, seed));
        for (const Exercise& exercise : lesson.exercises) {
            if (exercise.extra) print_step("More practice: " + exercise.id, open_exercise(runner, exercise, seed));
        }
        return 0;
    }

private:
    void print_step(const std::string& title, const OpenStep& open) const {
        fmt::print("== {} ==\n\n", title);
        print_passage("", open.text);
        print_passage("Try it: ", open.task);
        if (open.question) fmt::print("{}\n\n", open.question->plain());
        if (open.question && answers_) print_answers(*open.question);
        if (!open.question || answers_) print_passage("", open.after);
        if (answers_) print_passage("Teacher's notes: ", open.notes);
    }

    std::string lesson_;
    std::string course_;
    std::optional<Index> seed_;
    bool answers_ = false;
};

}  // namespace

std::unique_ptr<Command> lessons_show_command() {
    return std::make_unique<LessonsShowCommand>();
}

}  // namespace blockscope
