#include "app/cli/command.h"
#include "app/cli/json_output.h"
#include "app/course/format/course.h"

namespace blockscope {
namespace {

Json lesson_as_json(const Course& course, const Lesson& lesson) {
    const Unit* unit = course.unit_of(lesson);
    Json entry{{"id", lesson.id},
               {"title", lesson.title},
               {"minutes", lesson.minutes},
               {"unit", unit != nullptr ? Json(unit->id) : Json()},
               {"core", course.is_core(lesson)},
               {"demonstration", lesson.is_demonstration},
               {"steps", Json::array()},
               {"exercises", Json::array()}};
    for (const LessonStep& step : lesson.steps) entry["steps"].push_back({{"id", step.id}, {"title", step.title}});
    for (const Exercise& exercise : lesson.exercises) {
        entry["exercises"].push_back({{"id", exercise.id},
                                      {"kind", name_of(exercise.kind)},
                                      {"grade", name_of(exercise.grade)},
                                      {"seeded", exercise.seeded()}});
    }
    return entry;
}

class LessonsListCommand final : public Command {
public:
    LessonsListCommand() {
        name = "lessons list";
        summary = "Lists a course's lessons and their exercises.";
        example = "blockscope lessons list my-course --json";
    }

    void declare(Arguments& arguments) override {
        arguments.text("course", path_, "A folder of lessons, or one lesson; by default the built-in course");
        arguments.json(json_);
    }

    int run() override {
        const Course course = load_course(path_);
        Json result{{"lessons", Json::array()}};
        for (const Lesson& lesson : course.lessons) {
            result["lessons"].push_back(lesson_as_json(course, lesson));
            if (json_) continue;
            fmt::print("{:<30} {} ({} min{})\n", lesson.id, lesson.title, lesson.minutes,
                       course.is_core(lesson) ? ", core" : "");
            for (const Exercise& exercise : lesson.exercises)
                fmt::print("    {:<30} {:<8} {}{}\n", exercise.id, name_of(exercise.kind), name_of(exercise.grade),
                           exercise.seeded() ? ", seeded" : "");
        }
        if (json_) print_json(result);
        for (const std::string& problem : course.problems) fmt::print(stderr, "blockscope: {}\n", problem);
        return course.problems.empty() ? 0 : 2;
    }

private:
    std::string path_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> lessons_list_command() {
    return std::make_unique<LessonsListCommand>();
}

}  // namespace blockscope
