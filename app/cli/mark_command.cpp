#include <algorithm>
#include <cstdio>
#include <utility>

#include "app/cli/command.h"
#include "app/cli/json_output.h"
#include "app/course/classroom/marking/marking_job.h"
#include "app/course/classroom/sheet/filled_sheet.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "app/platform/process.h"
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

Json filled_sheet_json(const FilledSheet& sheet) {
    const auto people = [](const std::vector<FilledSheet::Person>& all) {
        Json list = Json::array();
        for (const FilledSheet::Person& each : all)
            list.push_back({{"name", each.name}, {"id", each.id ? Json(*each.id) : Json()}});
        return list;
    };
    return {{"column", sheet.column},
            {"maximum", sheet.maximum},
            {"filled", sheet.filled},
            {"without_submission", people(sheet.without_submission)},
            {"not_in_sheet", people(sheet.not_in_sheet)},
            {"notes", sheet.notes}};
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

void print_filled_sheet(const FilledSheet& sheet, const std::string& file) {
    fmt::print("\nWrote {}:\n", file);
    print_report_line(sheet.summary());
    for (const std::string& note : sheet.notes) print_report_line(note);
    if (!sheet.without_submission.empty()) fmt::print("\nIn the sheet, with no submission:\n");
    for (const FilledSheet::Person& each : sheet.without_submission) print_report_line(each.label());
    if (!sheet.not_in_sheet.empty()) fmt::print("\nSubmitted, but not found in the sheet:\n");
    for (const FilledSheet::Person& each : sheet.not_in_sheet) print_report_line(each.label());
}

/// The bar is for a person, so it is drawn only on a terminal, and wiped at the end.
ClassMarks finish_with_bar(Steps<ClassMarks> marking) {
    if (!errors_go_to_terminal()) return marking.finish();
    constexpr int width = 40;
    int drawn = -1;
    const Turn turn{[&](double progress) {
        if (const int percent = static_cast<int>(progress * 100); std::exchange(drawn, percent) != percent) {
            fmt::print(stderr, "\rMarking [{:<{}}] {:3}%", std::string(percent * width / 100, '#'), width, percent);
            std::fflush(stderr);
        }
        return false;
    }};
    for (bool ended = false; !ended;) ended = marking.advance(turn);
    fmt::print(stderr, "\r{:{}}\r", "", width + 16);
    return marking.finish();
}

class MarkCommand final : public Command {
public:
    MarkCommand() {
        name = "mark";
        summary = "Marks a zip or a folder of handed-in files, and fills in Moodle's or Canvas's grading sheet.";
        example = "blockscope mark submissions.zip --assignment week3.toml --out marks.csv";
    }

    void declare(Arguments& arguments) override {
        arguments.text("path", path_, "The students' files: a zip, or a folder and those inside it", true);
        arguments.text("--assignment", assignment_, "Marks this assignment; by default the whole course");
        arguments.text("--course", course_, "A folder of your own lessons, in place of the assignment's");
        arguments.text("--out", out_, "The CSV file to write, with a row for each student", true);
        arguments.text("--sheet", sheet_, "Moodle's grading worksheet, or Canvas's exported gradebook");
        arguments.text("--sheet-out", sheet_out_, "Where to write that sheet with the grades in it");
        arguments.text("--column", column_,
                       "The sheet's column to fill in; by default the grade's, or the one named like the assignment");
        arguments.json(json_);
    }

    int run() override {
        check_sheet_options();
        const MarkingJob job(assignment_, course_);
        for (const std::string& problem : job.course.problems) fmt::print(stderr, "{}\n", problem);
        // What is wrong with the sheet is said before the slow part.
        std::optional<GradingSheet> sheet;
        if (!sheet_.empty()) sheet = read_grading_sheet(sheet_);
        const GradeColumn column =
            sheet ? choose_column(*sheet, job.assignment ? job.assignment->title : "") : GradeColumn();

        ClassMarks marks = finish_with_bar(job.mark(path_));
        if (marks.students.empty()) throw InputError(fmt::format("{} holds no handed-in files.", path_));
        if (sheet) marks.inputs.emplace_back(sheet_);
        refuse_to_replace_input(out_, marks.inputs);
        std::optional<FilledSheet> filled;
        // Earlier marks are not replaced by a table without any.
        if (marks.marked() > 0) {
            if (sheet) filled = fill_sheet(std::move(*sheet), column, marks);
            write(marks, filled);
        }
        report(marks, filled);
        if (marks.marked() == 0) throw InputError(fmt::format("No file in {} could be marked.", path_));
        return 0;
    }

private:
    void check_sheet_options() const {
        if (sheet_.empty() != sheet_out_.empty())
            throw InputError(
                "--sheet and --sheet-out go together: the LMS's sheet, and where to write it with the grades in it.");
        if (sheet_.empty() && !column_.empty())
            throw InputError("--column names a column of --sheet, which is not given.");
        if (!sheet_.empty() && (resolved(out_) == resolved(sheet_out_) || is_same_file(out_, sheet_out_)))
            throw InputError(fmt::format("--out and --sheet-out both name {}. Give each a file of its own.", out_));
    }

    GradeColumn choose_column(const GradingSheet& sheet, const std::string& title) const try {
        return grade_column(sheet, column_, title);
    } catch (const DoubtfulColumn& doubt) {
        throw InputError(fmt::format("{} Name it with --column.", doubt.what()));
    }

    /// Both files, or neither.
    void write(const ClassMarks& marks, const std::optional<FilledSheet>& filled) const {
        if (filled) refuse_to_replace_input(sheet_out_, marks.inputs);
        StagedFile table(out_, marks_csv(marks));
        if (filled) write_file_atomically(sheet_out_, filled->text);
        table.commit();
    }

    void report(const ClassMarks& marks, const std::optional<FilledSheet>& filled) const {
        if (json_) {
            Json result = class_marks_json(marks);
            if (filled) result["sheet"] = filled_sheet_json(*filled);
            return print_json(result);
        }
        if (marks.marked() > 0)
            fmt::print("Marked {} on {}, and wrote {}.\n", counted(std::ssize(marks.students), "student"),
                       counted(std::ssize(marks.exercises), "exercise"), out_);
        print_class_marks(marks);
        if (filled) print_filled_sheet(*filled, sheet_out_);
    }

    std::string path_;
    std::string assignment_;
    std::string course_;
    std::string out_;
    std::string sheet_;
    std::string sheet_out_;
    std::string column_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> mark_command() {
    return std::make_unique<MarkCommand>();
}

}  // namespace blockscope
