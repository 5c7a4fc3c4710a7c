#include <fmt/core.h>

#include <utility>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/assignment/attached_scene.h"
#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/package/package.h"
#include "app/course/progress/progress_file.h"
#include "app/course/study/opening.h"
#include "app/platform/files.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/panel.h"
#include "app/ui/pages/classroom/assignment_form.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "app/ui/pages/classroom/classroom.h"
#include "app/ui/pages/classroom/homework_view.h"
#include "app/ui/pages/classroom/lms_link.h"
#include "app/ui/pages/course/lesson_panel.h"
#include "app/ui/widgets/receipt.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The student's view of the scene's `assignment`, or without one the teacher's form.
class AssignmentPanel final : public Panel {
public:
    explicit AssignmentPanel(const LessonPanel& lessons) : lessons_(lessons) {
        id = "assignment";
        help = "An assignment is a small file that lists exercises and their points.";
    }

    std::string subtitle(const Ui& /*ui*/) const override { return homework_ ? homework_->student() : ""; }

    void update(Ui& ui) override {
        errands_.follow(ui);
        form_.update(ui);
        if (!std::exchange(started_, true)) {
            if (const std::optional<LmsLaunch> launch = lms_launch()) lms_.emplace(*launch, ui.scene());
        }
        follow_assignment(ui);
        if (lms_) follow_lms(ui, *lms_);
    }

    void draw(Ui& ui, Rect area) override {
        if (homework_) return homework_->draw(ui, area);
        if (opened_.empty() && lessons_.has_course()) form_.draw(ui, area, lessons_.study()->course());
    }

private:
    void follow_assignment(Ui& ui) {
        if (!ui.scene().is(setting::page, "class")) {
            if (homework_) homework_->wait(ui);
            return;
        }
        if (opened_ != ui.scene().get(setting::assignment) && !(homework_ && homework_->judging())) open(ui);
        title = !opened_.empty() ? "Assignment" : "Make an assignment";
        if (homework_) return homework_->update(ui);
        ui.staging.controls.emplace();
    }

    void follow_lms(Ui& ui, LmsLink& lms) {
        if (!lms.is_for_assignment()) {
            const bool is_open = lessons_.has_course() && lms.follows(ui.scene().get(setting::course));
            return lms.update(ui, is_open ? lessons_.study() : nullptr, nullptr);
        }
        if (!homework_ || !lms.follows(opened_)) return lms.update(ui, nullptr, nullptr);
        if (lms.has_learner()) homework_->set_in_lms();
        lms.update(ui, &homework_->study(), &homework_->assignment());
    }

    void open(Ui& ui) {
        opened_ = ui.scene().get(setting::assignment);
        homework_.reset();
        if (opened_.empty()) return;
        const auto take = [this, path = opened_](Ui& /*now*/, std::shared_ptr<HomeworkView> view) {
            if (path == opened_) homework_ = std::move(view);
        };
        errands_.send(ui, errand([path = opened_] { return std::make_shared<HomeworkView>(path); }, take),
                      [](Ui& now, const std::string& message) {
                          now.apply({setting::assignment.reset()});
                          report_later(now, message);
                      });
    }

    const LessonPanel& lessons_;
    std::string opened_;
    std::shared_ptr<HomeworkView> homework_;
    Errands errands_;
    AssignmentForm form_;
    bool started_ = false;
    std::optional<LmsLink> lms_;
};

/// Opens an assignment, or exports the progress of the Learn page under a name.
class HandInPanel final : public Panel {
public:
    explicit HandInPanel(LessonPanel& lessons) : lessons_(lessons) {
        id = "hand-in";
        title = "For students";
        help = "Work on your teacher's assignment, or hand in all that you have done on the Learn page.";
    }

    void update(Ui& ui) override {
        dialog_.draw(ui);
        receipt_.show(ui);
    }

    void draw(Ui& ui, Rect area) override {
        Rect row = area.cut_top(control_height);
        Canvas canvas = ui.canvas(row);
        if (left_button(ui, row, "Open an assignment…", "The file from your teacher. You can also drop it here.")) {
            dialog_.ask({FileRequest::Mode::OpenFile, "Open an assignment", "", {".blockscope", ".toml"}},
                        [](Ui& /*ui*/, const Path& path) {
                            return errand(
                                [path] {
                                    return is_package_path(path) ? changes_to_open_coursework(path).value()
                                                                 : changes_to_work_on(path);
                                },
                                [](Ui& now, const Changes& changes) { now.apply(changes); });
                        });
        }
        canvas.text(row.cut_left(30, 6), "or", canvas.note().centred());
        const std::string& profile = lessons_.study()->progress().profile;
        const std::string name(trimmed(profile.empty() ? name_ : profile));
        if (right_button(ui, row, "Export my progress…", "Every answer given on the Learn page, under your name.",
                         folded_text(name).empty() ? Emphasis::Disabled : Emphasis::Plain))
            ask_where_to_export(name);
        if (profile.empty()) {
            text_row(ui, row, "progress name", "Your name", name_, "As your teacher knows it.");
        } else {
            canvas.text(row, "as " + profile, canvas.body());
        }
        show_canvas(ui, id, canvas);
    }

private:
    void ask_where_to_export(const std::string& name) {
        dialog_.ask(
            {FileRequest::Mode::SaveFile, "Export my progress", hand_in_file_name("Progress", name), {".json"}},
            [this, name](Ui& /*ui*/, const Path& path) {
                return errand(
                    [=, saved = lessons_.study()->store().saved()] { return export_progress(*saved, name, path); },
                    [=, this](Ui& ui, const Exported& exported) { tell(ui, exported, name, path); });
            });
    }

    struct Exported {
        Progress progress;
        /// Someone who has no profile has worked as Guest.
        bool as_guest = false;
    };

    static Exported export_progress(SavedProfile& open, const std::string& name, const Path& path) {
        Progress progress = open.work_of(name);
        const bool as_guest = !progress.has_work() && open.progress().profile.empty();
        if (as_guest) {
            progress = open.work_of("");
            progress.profile = name;
        }
        write_file_atomically(path, progress_text(without_own_paths(progress)));
        return {progress, as_guest};
    }

    void tell(Ui& ui, const Exported& exported, const std::string& name, const Path& path) {
        const auto& [progress, as_guest] = exported;
        const std::string amount = amount_of_work({&progress, 1});
        if (!progress.has_work()) {
            report_later(ui, fmt::format("{} holds no work, since none is kept under the name {} in this course. Check "
                                         "the name against those on the Learn page.",
                                         path.string(), name));
        } else if (as_guest) {
            receipt_.say(ui, fmt::format("Exported Guest's work ({}) under the name {}. Hand in {}", amount, name,
                                         path.string()));
        } else {
            receipt_.say(ui, fmt::format("Exported the work of {}: {}. Hand in {}", name, amount, path.string()));
        }
    }

    LessonPanel& lessons_;
    std::string name_;
    FileDialog dialog_;
    Receipt receipt_;
};

}  // namespace

void add_classroom(Contents& contents) {
    const auto found = std::find_if(contents.panels.begin(), contents.panels.end(),
                                    [](const std::unique_ptr<Panel>& panel) { return panel->id == "lesson"; });
    auto& lessons = dynamic_cast<LessonPanel&>(**found);
    contents.panels.push_back(std::make_unique<AssignmentPanel>(lessons));
    contents.panels.push_back(std::make_unique<HandInPanel>(lessons));
    contents.panels.push_back(marking_panel());
    contents.pages.push_back({"class",
                              "Teach",
                              "Make an assignment, work on one, or mark what a class has handed in.",
                              {{0.42F, {{"assignment", 1}}}, {0.58F, {{"hand-in", 0.14F}, {"marking", 0.86F}}}},
                              false});
}

}  // namespace blockscope
