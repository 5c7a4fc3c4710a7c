#include <fmt/core.h>

#include <array>

#include "app/course/classroom/marking/marker.h"
#include "app/draw/text/prose.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "app/ui/pages/classroom/classroom.h"
#include "app/ui/pages/classroom/marks_report.h"
#include "app/ui/pages/files/files.h"
#include "app/ui/widgets/file_dialog.h"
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
        {"You make an assignment", "Give it a title, tick its exercises, and send the saved file to your class."},
        {"Students answer and hand in",
         "They open the file in Blockscope and give their name, which picks their own numbers. Each exports one file."},
        {"You mark the folder",
         "Put those files in one folder, and choose the assignment and that folder above. Every answer is checked "
         "again, "
         "and you see what the class found hard."},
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

/// Without an assignment's file, the whole course.
Steps<ClassMarks> mark_folder(const Path& folder, const Path& file, const Path& open_course) {
    const std::optional<Assignment> assignment = file.empty() ? std::nullopt : std::optional(read_assignment(file));
    const Course course = load_course(assignment ? assignment->course : open_course);
    const Assignment* const marked = assignment ? &*assignment : nullptr;
    co_return co_await mark_class(folder, course, marked);
}

class MarkingPanel final : public Panel {
public:
    MarkingPanel() {
        id = "marking";
        title = "Mark a folder";
        help = "Checks every handed-in answer again, and shows what the class found hard.";
    }

    std::string subtitle(const Ui& /*ui*/) const override {
        return marks_ ? counted(std::ssize(marks_->students), "student") : "";
    }

    void update(Ui& ui) override {
        dialog_.draw(ui);
        receipt_.show(ui);
        if (!marking_) return;
        if (!marking_.ready()) return ui.wake_in(0.05);
        try {
            marks_ = marking_.take();
        } catch (const InputError& error) {
            problem_ = error.what();
        }
    }

    void draw(Ui& ui, Rect area) override {
        Canvas top = ui.canvas(area);
        cut_assignment_row(ui, top, area.cut_top(control_height, 5));
        cut_folder_row(ui, top, area.cut_top(control_height, 10));
        show_canvas(ui, "marking choices", top);
        show_scrolling_rows(ui, id, area, [&](Canvas& canvas, Rect& inside) {
            if (marks_) {
                inside.y = draw_marks_report(ui, canvas, inside, *marks_, &heights_);
            } else if (marking_ || !problem_.empty()) {
                cut_paragraph(canvas, inside,
                              {marking_ ? Span{"Marking…", canvas.body()}
                                        : Span{problem_, canvas.body().in(canvas.palette.bad)}});
            } else {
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

    void cut_folder_row(Ui& ui, Canvas& canvas, Rect row) {
        if (choice_button(ui, row, "Folder…##Choose folder", "The students' files. Folders inside it are read too.",
                          folder_.empty() ? Emphasis::Strong : Emphasis::Plain)) {
            dialog_.ask({FileRequest::Mode::OpenFolder, "The folder of handed-in files"},
                        [this](Ui& now, const Path& path) {
                            folder_ = path;
                            start(now);
                            return Errand();
                        });
        }
        if (marks_ && marks_->marked() > 0 &&
            right_button(ui, row, "Save CSV…", "A row for each student, for a spreadsheet.", Emphasis::Strong)) {
            dialog_.ask({FileRequest::Mode::SaveFile, "Save the marks", "marks.csv", {".csv"}},
                        [this, csv = marks_csv(*marks_), inputs = marks_->inputs](Ui& /*ui*/, const Path& path) {
                            const auto write = [=] {
                                refuse_to_replace_input(path, inputs);
                                write_file_atomically(path, csv);
                            };
                            return errand(write,
                                          [this, path](Ui& now) { receipt_.say(now, "Saved " + path.string()); });
                        });
        }
        if (!folder_.empty() && right_button(ui, row, "Mark again", "Reads the assignment and the folder again."))
            start(ui);
        canvas.text(row, folder_.empty() ? "Choose one to mark it" : folder_.string(), canvas.note());
    }

    void start(Ui& ui) {
        if (folder_.empty()) return;
        marks_.reset();
        heights_ = {};
        problem_.clear();
        marking_ = ui.session.scheduler().start(
            [folder = folder_, file = assignment_, course = Path(ui.scene().get(setting::course))] {
                return mark_folder(folder, file, course);
            });
        ui.wake_in(0);
    }

    Path folder_;
    Path assignment_;
    Future<ClassMarks> marking_;
    std::optional<ClassMarks> marks_;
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
