#include <algorithm>
#include <utility>

#include "app/cli/course_commands.h"
#include "app/cli/json_output.h"
#include "app/course/classroom/marking/marker.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Json marked_student_json(const ClassMarks& marks, const MarkedStudent& student) {
    Json row{{"name", student.name},
             {"id", student.id ? Json(*student.id) : Json()},
             {"file", student.file},
             {"files", student.files},
             {"points", student.points()}};
    for (const ExerciseStatus status : all_statuses) row[std::string(status_key(status))] = student.count(status);
    row["exercises"] = Json::object();
    for (std::size_t i = 0; i < marks.exercises.size(); ++i) {
        const ExerciseMark& mark = student.marks[i];
        row["exercises"][marks.exercises[i].id] = {
            {"status", status_text(mark.status)}, {"points", mark.points}, {"answers", mark.typed}};
    }
    row["explanations"] = Json::array();
    for (const OpenAnswer& each : student.explanations)
        row["explanations"].push_back({{"text", each.text}, {"scene", each.scene}});
    row["notes"] = student.notes;
    return row;
}

Json class_marks_json(const ClassMarks& marks) {
    Json result{{"out_of", marks.points()}};
    for (const char* key : {"students", "most_missed", "mistakes", "unreadable", "duplicates"})
        result[key] = Json::array();
    for (const MarkedStudent& student : marks.students)
        result["students"].push_back(marked_student_json(marks, student));
    for (const std::size_t i : marks.most_missed()) {
        Json row{{"exercise", marks.exercises[i].id}, {"missed", marks.missed(i)}};
        for (const ExerciseStatus status : all_statuses) row[std::string(status_key(status))] = marks.count(i, status);
        result["most_missed"].push_back(row);
    }
    for (const CommonMistake& each : marks.mistakes) {
        result["mistakes"].push_back({{"exercise", each.exercise},
                                      {"students", each.students},
                                      {"example", each.example},
                                      {"feedback", each.feedback}});
    }
    for (const SkippedFile& each : marks.skipped)
        result[each.duplicate ? "duplicates" : "unreadable"].push_back({{"file", each.file}, {"reason", each.reason}});
    return result;
}

/// Students' text must not steer the teacher's terminal.
void print_report_line(std::string line) {
    std::replace_if(
        line.begin(), line.end(), [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
    fmt::print("  {}\n", trimmed(line));
}

void print_class_marks(const ClassMarks& marks) {
    constexpr std::size_t max_listed = 5;
    const std::vector<std::size_t> missed = marks.most_missed();
    if (!missed.empty()) fmt::print("\nMost missed:\n");
    for (std::size_t rank = 0; rank < std::min(missed.size(), max_listed); ++rank) {
        std::vector<std::string> counts;
        for (const ExerciseStatus status : all_statuses)
            counts.push_back(fmt::format("{} {}", marks.count(missed[rank], status), status_text(status)));
        print_report_line(marks.exercises[missed[rank]].id + ": " + joined(counts, ", "));
    }
    if (!marks.mistakes.empty()) fmt::print("\nCommonest mistakes:\n");
    for (std::size_t rank = 0; rank < std::min(marks.mistakes.size(), max_listed); ++rank) {
        const CommonMistake& each = marks.mistakes[rank];
        print_report_line(fmt::format("{}, {}: \"{}\". {}", each.exercise, counted(each.students, "student"),
                                      each.example, each.feedback));
    }
    bool noted = false;
    for (const MarkedStudent& student : marks.students) {
        if (student.notes.empty()) continue;
        if (!std::exchange(noted, true)) fmt::print("\nNotes:\n");
        print_report_line(student.label() + ": " + joined(student.notes, " "));
    }
}

class MarkCommand final : public Command {
public:
    MarkCommand() {
        name = "mark";
        summary = "Marks a folder of handed-in files, checking every answer again.";
        example = "blockscope mark handed-in --assignment week3.toml --out marks.csv";
    }

    void declare(Arguments& arguments) override {
        arguments.text("folder", folder_, "The students' files; folders inside it are read too", true);
        arguments.text("--assignment", assignment_, "Marks this assignment; by default the whole course");
        arguments.text("--course", course_, "A folder of your own lessons, in place of the assignment's");
        arguments.text("--out", out_, "The CSV file to write, with a row for each student", true);
        arguments.flag("--json", json_, "Prints one JSON object");
    }

    int run() override {
        std::optional<Assignment> assignment;
        if (!assignment_.empty()) assignment = read_assignment(assignment_);
        const Course course = load_course(course_.empty() && assignment ? assignment->course.string() : course_);
        for (const std::string& problem : course.problems) fmt::print(stderr, "{}\n", problem);
        const ClassMarks marks = mark_class(folder_, course, assignment ? &*assignment : nullptr).finish();
        if (marks.students.empty()) throw InputError(fmt::format("{} holds no handed-in files.", folder_));
        refuse_to_replace_input(out_, marks.inputs);
        // Earlier marks are not replaced by a table without any.
        if (marks.marked() > 0) write_file_atomically(out_, marks_csv(marks));
        if (json_) {
            print_json(class_marks_json(marks));
        } else {
            if (marks.marked() > 0)
                fmt::print("Marked {} on {}, and wrote {}.\n", counted(std::ssize(marks.students), "student"),
                           counted(std::ssize(marks.exercises), "exercise"), out_);
            print_class_marks(marks);
        }
        if (marks.marked() == 0) throw InputError(fmt::format("No file in {} could be marked.", folder_));
        return 0;
    }

private:
    std::string folder_;
    std::string assignment_;
    std::string course_;
    std::string out_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> mark_command() {
    return std::make_unique<MarkCommand>();
}

}  // namespace blockscope
