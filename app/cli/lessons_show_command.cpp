#include <fmt/core.h>

#include "app/cli/command.h"
#include "app/course/format/course.h"
#include "app/course/study/lesson_text.h"
#include "app/course/study/open_step.h"

namespace blockscope {
namespace {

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
        fmt::print("{}", lesson_as_text(lesson, seed_.value_or(default_exercise_seed), answers_));
        return 0;
    }

private:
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
