#include "app/cli/command.h"
#include "app/cli/json_output.h"
#include "app/course/study/course_check.h"
#include "app/platform/files.h"
#include "app/shell/rehearsal.h"
#include "app/ui/frame/panel.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

class LessonsCheckCommand final : public Command {
public:
    LessonsCheckCommand() {
        name = "lessons check";
        summary =
            "Runs every scene of a course, and tries each exercise's solution and known mistakes over many seeds.";
        example = "blockscope lessons check my-course --seeds 100";
    }

    void declare(Arguments& arguments) override {
        arguments.text("course", path_, "A folder of lessons, or one lesson; by default the built-in course");
        arguments.integer("--seeds", seeds_, 1, "Tries each seeded exercise with this many seeds; 20 by default");
        arguments.flag("--fit", fit_, "Also reports each panel that would have to be scrolled at 1280 × 720");
        arguments.json(json_);
    }

    int run() override {
        for (const Path& file : course_files(path_)) refuse_large_text(file.string(), stamp_of(file).size);
        const Course course = load_course(path_);
        CourseCheckOptions options;
        options.seeds = seeds_.value_or(options.seeds);
        for (const auto& panel : make_contents().panels) {
            if (!panel->id.empty() &&
                std::find(options.panels.begin(), options.panels.end(), panel->id) == options.panels.end())
                options.panels.push_back(panel->id);
        }
        CourseReport report = check_course(course, options);
        // A step that cannot be opened has no layout.
        if (report.problems.empty()) report.problems = rehearse_course(course, path_, fit_);
        for (const std::string& problem : report.problems) fmt::print(stderr, "{}\n", problem);
        if (json_) {
            print_json({{"ok", report.problems.empty()},
                        {"lessons", course.lessons.size()},
                        {"steps", report.steps},
                        {"exercises", report.exercises},
                        {"seeded", report.seeded},
                        {"answers", report.answers},
                        {"problems", report.problems}});
        } else {
            fmt::print("{}, {}, {} ({} seeded), {} judged: {}.\n", counted(std::ssize(course.lessons), "lesson"),
                       counted(report.steps, "step"), counted(report.exercises, "exercise"), report.seeded,
                       counted(report.answers, "answer"),
                       report.problems.empty() ? "no problems" : counted(std::ssize(report.problems), "problem"));
        }
        return report.problems.empty() ? 0 : 1;
    }

private:
    std::string path_;
    std::optional<Index> seeds_;
    bool fit_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> lessons_check_command() {
    return std::make_unique<LessonsCheckCommand>();
}

}  // namespace blockscope
