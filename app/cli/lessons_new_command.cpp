#include <fmt/core.h>

#include "app/cli/command.h"
#include "app/course/format/lesson_template.h"

namespace blockscope {
namespace {

class LessonsNewCommand final : public Command {
public:
    LessonsNewCommand() {
        name = "lessons new";
        summary = "Writes a working lesson to start from. It never replaces a file.";
        example = "blockscope lessons new my-course";
    }

    void declare(Arguments& arguments) override {
        arguments.text("path", path_,
                       "The lesson's file, ending in .md, or a course's folder; my-lesson.md by default");
    }

    int run() override {
        fmt::print("{}\n", write_lesson_template(path_).string());
        fmt::print(stderr, "Open that file with blockscope, and edit it: the window follows each save.\n");
        return 0;
    }

private:
    std::string path_ = "my-lesson.md";
};

}  // namespace

std::unique_ptr<Command> lessons_new_command() {
    return std::make_unique<LessonsNewCommand>();
}

}  // namespace blockscope
