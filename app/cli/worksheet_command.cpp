#include <fmt/core.h>

#include <deque>

#include "app/cli/command.h"
#include "app/course/exercises/question.h"
#include "app/course/worksheet/worksheet.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

class WorksheetCommand final : public Command {
public:
    WorksheetCommand() {
        name = "worksheet";
        summary = "Writes exercises, or their key, as one HTML file to print on A4 or Letter.";
        example = "blockscope worksheet 4 6 --seed 7 --out sheet.html";
    }

    void declare(Arguments& arguments) override {
        arguments.list("lesson", lessons_, "Each a lesson's id or number, its file, or a folder of lessons");
        arguments.text("--course", course_, "A folder of your own lessons");
        arguments.text("--assignment", assignment_, "Prints this assignment instead of lessons");
        arguments.text("--student", student_, "With --assignment: the variant that this student gets in the window");
        arguments.integer("--seed", seed_, 0, "The variant; 1 by default");
        arguments.flag("--key", key_, "Writes the answers and worked solutions instead");
        arguments.text("--out", out_, "The file to write, ending in .html", true);
    }

    int run() override {
        const std::string ending = lower_case(Path(out_).extension().string());
        if (ending != ".html" && ending != ".htm")
            throw InputError(fmt::format(
                "--out is \"{}\", but must end in .html. For a PDF, print that file from a web browser.", out_));
        const Worksheet sheet = assignment_.empty() ? sheet_of_lessons() : sheet_of_assignment();
        std::vector<Path> inputs{assignment_};
        for (const Course& course : read_) inputs.insert(inputs.end(), course.files.begin(), course.files.end());
        refuse_to_replace_input(out_, inputs);
        write_file_atomically(out_, worksheet_html(sheet, key_).finish());
        fmt::print("{}: {}{}. {}.\n", out_, key_ ? "the key to " : "", counted(std::ssize(sheet.items), "question"),
                   sheet.variant);
        return 0;
    }

private:
    std::vector<const Lesson*> lessons_meant(const Course& course, const std::string& word) {
        if (course.find_lesson(word) != nullptr || parse_integer(word) || !is_course_path(word))
            return {&course.lesson_named(word)};
        const Course& own = read_.emplace_back(load_sound_course(word));
        std::vector<const Lesson*> all;
        for (const Lesson& lesson : own.lessons) all.push_back(&lesson);
        return all;
    }

    Worksheet sheet_of_assignment() {
        if (!lessons_.empty()) throw InputError("Give lessons or --assignment, not both.");
        const std::string student(trimmed(student_));
        if (seed_ && !student.empty()) throw InputError("Give --seed or --student, not both: a name sets the seeds.");
        const Assignment assignment = read_assignment(assignment_);
        const Course& course = read_.emplace_back(load_course(course_.empty() ? assignment.course.string() : course_));
        return worksheet_of_assignment(assignment, course, student, seed_.value_or(default_exercise_seed));
    }

    Worksheet sheet_of_lessons() {
        if (!student_.empty())
            throw InputError("--student goes with --assignment. For lessons, give each student a --seed.");
        if (lessons_.empty())
            throw InputError(
                "Name at least one lesson, by its id, number or file. \"blockscope lessons list\" lists them.");
        const Course& course = read_.emplace_back(load_course(course_));
        std::vector<const Lesson*> lessons;
        for (const std::string& word : lessons_) {
            for (const Lesson* lesson : lessons_meant(course, word)) {
                if (std::find(lessons.begin(), lessons.end(), lesson) == lessons.end()) lessons.push_back(lesson);
            }
        }
        return worksheet_of_lessons(lessons, seed_.value_or(default_exercise_seed));
    }

    std::vector<std::string> lessons_;
    std::string course_;
    std::string assignment_;
    std::string student_;
    std::optional<Index> seed_;
    bool key_ = false;
    std::string out_;
    /// The courses that the sheet points into. A deque leaves them where they are as it grows.
    std::deque<Course> read_;
};

}  // namespace

std::unique_ptr<Command> worksheet_command() {
    return std::make_unique<WorksheetCommand>();
}

}  // namespace blockscope
