#include <fmt/core.h>

#include <array>

#include "app/course/classroom/marking/marking_job.h"
#include "app/draw/text/prose.h"
#include "app/figures/training/curves.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/panel.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "app/ui/pages/classroom/classroom.h"
#include "app/ui/pages/classroom/marks_report.h"
#include "app/ui/widgets/file_dialog.h"
#include "app/ui/widgets/receipt.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Of one width, so that the two choices line up.
bool choice_button(Ui& ui, Rect& row, const std::string& label, std::string_view tip,
                   Emphasis emphasis = Emphasis::Plain) {
    const float width = button_width("Assignment…");
    place_at(row.cut_left(width, 8));
    return button(ui, label, tip, emphasis, width);
}

void cut_homework_guide(Canvas& canvas, Rect& area) {
    constexpr std::array<std::pair<const char*, const char*>, 3> stages{{
        {"You make an assignment",
         "Give it a title, tick its exercises, and pack it in one file for your class or your LMS."},
        {"Students answer and hand in",
         "They open the file in Blockscope and give their name, which picks their own numbers. Each exports one file."},
        {"You mark what comes back",
         "Choose the assignment, and the zip from Moodle or Canvas or a folder of the files. Every answer is checked "
         "again, you see what to teach next, and the LMS's grading sheet is filled in for you to upload."},
    }};
    canvas.fill(area.cut_top(1, 10), canvas.palette.rule);
    cut_subheading(canvas, area, "Homework that marks itself");
    for (std::size_t i = 0; i < stages.size(); ++i) {
        area.cut_top(10);
        Rect words = area;
        const Point centre = words.cut_left(26, 10).cut_top(26).centre();
        canvas.dot(centre, 13, canvas.palette.well);
        canvas.text(centre, std::to_string(i + 1), canvas.body().bold().centred());
        cut_paragraph(canvas, words, {{stages.at(i).first, canvas.body().bold()}}, 0);
        cut_paragraph(canvas, words, {{stages.at(i).second, canvas.body().in(canvas.palette.soft_ink)}});
        area.cut_top(words.y - area.y);
    }
    area.cut_top(14);
    cut_paragraph(canvas, area,
                  {{"This is for practice, not exam security: a student can edit their file, or look an answer up.",
                    canvas.note()}});
}

struct MarkedClass {
    ClassMarks marks;
    /// As the setting `course` has it.
    std::string course;
};

/// Without an assignment's file, the whole course.
Steps<std::shared_ptr<const MarkedClass>> mark_files(const Path& files, const Path& file, const Path& open_course) {
    const MarkingJob job(file, file.empty() ? open_course : Path());
    const auto marked = std::make_shared<MarkedClass>();
    marked->course = job.course_path.string();
    marked->marks = co_await job.mark(files);
    co_return marked;
}

using SheetPtr = std::shared_ptr<const GradingSheet>;

SheetPtr read_shared_sheet(const Path& path) {
    return std::make_shared<GradingSheet>(read_grading_sheet(path));
}

/// What came of filling in the LMS's sheet.
struct SheetOutcome {
    /// As it was read.
    SheetPtr sheet;
    /// The columns to choose from.
    std::vector<std::string> headings;
    std::optional<FilledSheet> filled;
    std::string problem;
};

SheetOutcome try_to_fill(const Path& path, const SheetPtr& known, const std::string& column, const ClassMarks& marks) {
    SheetOutcome outcome;
    try {
        outcome.sheet = known ? known : read_shared_sheet(path);
        outcome.headings = grade_headings(*outcome.sheet);
        outcome.filled = fill_sheet(*outcome.sheet, grade_column(*outcome.sheet, column, marks.title), marks);
    } catch (const InputError& error) {
        outcome.problem = error.what();
    }
    return outcome;
}

class MarkingPanel final : public Panel {
public:
    MarkingPanel() {
        id = "marking";
        title = "Mark a class";
        help = "Checks every handed-in answer again, shows what the class found hard, and fills in the LMS's sheet.";
    }

    std::string subtitle(const Ui& /*ui*/) const override {
        return marked_ ? counted(std::ssize(marked_->marks.students), "student") : "";
    }

    void update(Ui& ui) override {
        dialog_.draw(ui);
        receipt_.show(ui);
        try {
            if (marking_.ready()) {
                marked_ = marking_.take();
                start_filling(ui);
            }
        } catch (const InputError& error) {
            problem_ = error.what();
        }
        if (filling_.ready()) {
            outcome_ = filling_.take();
            heights_ = {};
        }
        if (marking_ || filling_) ui.wake_in(0.05);
    }

    void draw(Ui& ui, Rect area) override {
        Canvas top = ui.canvas(area);
        cut_assignment_row(ui, top, area.cut_top(control_height, 5));
        cut_files_row(ui, top, area.cut_top(control_height, 5));
        cut_sheet_row(ui, top, area.cut_top(control_height, 10));
        if (marking_) cut_progress_row(ui, top, area.cut_top(control_height));
        show_canvas(ui, "marking choices", top);
        if (marking_) return;
        show_scrolling_rows(ui, id, area, [&](Canvas& canvas, Rect& inside) {
            for (const std::string& problem : {problem_, outcome_.problem}) {
                if (!problem.empty())
                    cut_paragraph(canvas, inside, {{problem, canvas.body().in(canvas.palette.bad)}}, 8);
            }
            if (marked_) {
                const ClassReport report{marked_->marks, marked_->course,
                                         outcome_.filled ? &*outcome_.filled : nullptr};
                inside.y = draw_marks_report(ui, canvas, inside, report, heights_);
            } else if (problem_.empty()) {
                cut_homework_guide(canvas, inside);
            }
        });
    }

private:
    void cut_assignment_row(Ui& ui, Canvas& canvas, Rect row) {
        if (choice_button(ui, row, "Assignment…##Choose assignment", "The file that you gave to your students.")) {
            dialog_.ask({FileRequest::Mode::OpenFile, "The assignment to mark", "", {".toml"}},
                        [this](Ui& /*ui*/, const Path& path) {
                            return errand([path] { read_assignment(path); },
                                          [this, path](Ui& now) {
                                              assignment_ = path;
                                              column_.clear();
                                              start(now);
                                          });
                        });
        }
        if (!assignment_.empty() && right_button(ui, row, "Whole course",
                                                 "Marks every exercise of the open course instead.", Emphasis::Quiet)) {
            assignment_ = {};
            start(ui);
        }
        canvas.text(row, assignment_.empty() ? "None: the whole course is marked" : assignment_.filename().string(),
                    canvas.note());
    }

    void ask_for_files(FileRequest request) {
        dialog_.ask(std::move(request), [this](Ui& now, const Path& path) {
            files_ = path;
            start(now);
            return Errand();
        });
    }

    void ask_where_to_save(const std::string& question, const std::string& name, std::string text,
                           std::vector<Path> inputs) {
        if (!sheet_.empty()) inputs.push_back(sheet_);
        dialog_.ask({FileRequest::Mode::SaveFile, question, name, {".csv"}},
                    [this, text = std::move(text), inputs](Ui& /*ui*/, const Path& path) {
                        const auto write = [=] {
                            refuse_to_replace_input(path, inputs);
                            write_file_atomically(path, text);
                        };
                        return errand(write, [this, path](Ui& now) { receipt_.say(now, "Saved " + path.string()); });
                    });
    }

    void cut_files_row(Ui& ui, Canvas& canvas, Rect row) {
        if (choice_button(ui, row, "Zip…##Choose zip", "All submissions, as Moodle or Canvas gives them to you.",
                          files_.empty() ? Emphasis::Strong : Emphasis::Plain))
            ask_for_files({FileRequest::Mode::OpenFile, "The zip of submissions", "", {".zip"}});
        if (left_button(ui, row, "Folder…##Choose folder", "The students' files. Folders inside it are read too."))
            ask_for_files({FileRequest::Mode::OpenFolder, "The folder of handed-in files"});
        if (marked_ && marked_->marks.marked() > 0 &&
            right_button(ui, row, "Save CSV…", "A row for each student, for a spreadsheet.",
                         sheet_.empty() ? Emphasis::Strong : Emphasis::Plain))
            ask_where_to_save("Save the marks", "marks.csv", marks_csv(marked_->marks), marked_->marks.inputs);
        if (!files_.empty() && right_button(ui, row, "Mark again", "Reads all these files again.")) start(ui);
        canvas.text(row, files_.empty() ? "Choose the hand-ins to mark them" : files_.filename().string(),
                    canvas.note());
    }

    void cut_sheet_row(Ui& ui, Canvas& canvas, Rect row) {
        if (choice_button(ui, row, "LMS sheet…##Choose sheet",
                          "Moodle's grading worksheet, or Canvas's exported gradebook.")) {
            dialog_.ask({FileRequest::Mode::OpenFile, "The LMS's grading sheet", "", {".csv"}},
                        [this](Ui& /*ui*/, const Path& path) {
                            return errand([path] { return read_shared_sheet(path); },
                                          [this, path](Ui& now, const SheetPtr& sheet) {
                                              sheet_ = path;
                                              column_.clear();
                                              start_filling(now, sheet);
                                          });
                        });
        }
        if (marked_ && outcome_.filled &&
            right_button(ui, row, "Save filled sheet…", "The file to upload to the LMS.", Emphasis::Strong))
            ask_where_to_save("Save the filled sheet", sheet_.stem().string() + " filled.csv", outcome_.filled->text,
                              marked_->marks.inputs);
        if (outcome_.headings.size() > 1 || (!outcome_.headings.empty() && !outcome_.filled)) {
            const float width = std::min(190.0F, row.w);
            place_at(row.cut_right(width, 6));
            if (const auto chosen =
                    dropdown(ui, "sheet column", outcome_.filled ? outcome_.filled->column : "Choose the column",
                             outcome_.headings, "The column that takes the grades.", width)) {
                column_ = outcome_.headings[*chosen];
                start_filling(ui, outcome_.sheet);
            }
        }
        canvas.text(row, sheet_.empty() ? "Optional: it is filled in, for you to upload" : sheet_.filename().string(),
                    canvas.note());
    }

    void cut_progress_row(Ui& ui, Canvas& canvas, Rect row) {
        canvas.text(row.cut_left(110, 8), fmt::format("Marking… {:.0f}%", 100 * marking_.progress()), canvas.body());
        if (right_button(ui, row, "Cancel##Cancel marking", "Stops marking. Nothing has been written.")) {
            marking_ = {};
            ui.wake_in(0);
        }
        draw_progress_bar(canvas, row, marking_.progress());
    }

    void start(Ui& ui) {
        if (files_.empty()) return;
        marked_.reset();
        problem_.clear();
        start_filling(ui);
        marking_ = ui.session.scheduler().start(
            [files = files_, file = assignment_, course = Path(ui.scene().get(setting::course))] {
                return mark_files(files, file, course);
            });
    }

    /// Forgets the sheet as it was filled, and fills it again if there are marks for it. Unless it is `known`,
    /// it is read afresh.
    void start_filling(Ui& ui, SheetPtr known = nullptr) {
        outcome_ = {};
        heights_ = {};
        filling_ = {};
        ui.wake_in(0);
        if (!marked_ || marked_->marks.marked() == 0 || sheet_.empty()) return;
        filling_ =
            ui.session.scheduler().start([path = sheet_, sheet = std::move(known), column = column_, marked = marked_] {
                return try_to_fill(path, sheet, column, marked->marks);
            });
    }

    Path assignment_;
    /// A zip or a folder.
    Path files_;
    Path sheet_;
    /// Empty until the teacher chooses one.
    std::string column_;
    Future<std::shared_ptr<const MarkedClass>> marking_;
    std::shared_ptr<const MarkedClass> marked_;
    Future<SheetOutcome> filling_;
    SheetOutcome outcome_;
    ReportHeights heights_;
    std::string problem_;
    FileDialog dialog_;
    Receipt receipt_;
};

}  // namespace

std::unique_ptr<Panel> marking_panel() {
    return std::make_unique<MarkingPanel>();
}

}  // namespace blockscope
