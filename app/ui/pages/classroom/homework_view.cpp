#include "app/ui/pages/classroom/homework_view.h"

#include <fmt/core.h>
#include <imgui.h>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/classroom/marking/marks.h"
#include "app/platform/environment.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "engine/base/text.h"

namespace blockscope {

namespace {

std::string rules_of(const Assignment& assignment) {
    if (assignment.exercises.empty()) return "Your teacher reads your answers. They are not marked.";
    const bool solutions = std::any_of(assignment.exercises.begin(), assignment.exercises.end(),
                                       [](const AssignedExercise& each) { return each.terms.solutions; });
    return fmt::format("{} for {}. An answer that is right after a hint or a wrong attempt earns {}% of its points{}.",
                       counted(std::ssize(assignment.exercises), "exercise"), points_label(assignment.points()),
                       points_text(100 * assignment.after_help),
                       solutions ? ", and one given after reading the solution earns none" : "");
}

std::string what_to_hand_in(const Assignment& assignment, bool in_lms) {
    if (!in_lms)
        return "Your answers are saved as you go. Your teacher gets only the file that you export and hand in.";
    return assignment.explain.empty() ? "Your score goes to the LMS as you answer. Unless a notice says otherwise, "
                                        "there is nothing to hand in."
                                      : "Your score goes to the LMS as you answer. For your teacher to read what you "
                                        "have written, export it and hand in the file.";
}

/// Nobody is offered a name, and so another's work, until they have begun to type it.
std::vector<std::string> names_like(std::vector<std::string> names, std::string_view typed) {
    const std::string own = folded_text(typed);
    const std::vector<std::string_view> words = split(own, " ");
    std::erase_if(names, [&](const std::string& name) {
        return std::ranges::none_of(words, [spaced = " " + folded_text(name)](std::string_view word) {
            return word.size() >= 3 && spaced.find(" " + std::string(word)) != std::string::npos;
        });
    });
    return names;
}

}  // namespace

HomeworkView::HomeworkView(const Path& path)
    : assignment_(read_assignment(path)),
      study_(assignment_.course, user_data_folder(), runner_),
      exercises_(assigned_exercises(assignment_, study_.course())) {}

void HomeworkView::go_to(Ui& ui, std::optional<std::size_t> item) {
    wanted_item_ = item;
    ui.wake_in(0);
}

void HomeworkView::open_item(Ui& ui) {
    essay_.reset();
    if (wanted_item_ && *wanted_item_ < exercises_.size()) {
        const Exercise& exercise = *exercises_[*wanted_item_];
        if (study_.open() == nullptr) item_.reset();
        study_.enter_assigned(exercise, assigned_question(assignment_, study_.progress(), exercise),
                              assignment_.exercises[*wanted_item_].terms);
        item_ = wanted_item_;
        return step_.arrive(ui, study_);
    }
    study_.close();
    item_ = wanted_item_;
    if (item_) essay_.emplace(ui, study_.store(), assignment_, *item_ - exercises_.size());
}

void HomeworkView::forget_student() {
    item_ = wanted_item_ = std::nullopt;
    known_names_.clear();
    typed_name_.clear();
    exported_to_.clear();
}

void HomeworkView::wait(Ui& ui) {
    follow_store(ui, study_);
    if (essay_) essay_->wait();
    try {
        if (judging()) step_.judge(ui, study_);
    } catch (const InputError& error) {
        notices_.emplace_back(error.what());
    }
}

void HomeworkView::ask_where_to_export() {
    const auto export_to = [this](Ui& /*ui*/, const Path& path) {
        const auto write = [saved = study_.store().saved(), assignment = assignment_, path] {
            return export_hand_in(*saved, &assignment, path);
        };
        return errand(write, [this, path](Ui& /*now*/, Progress work) {
            exported_ = std::move(work);
            exported_to_ = path.string();
            study_.store().refresh();
        });
    };
    dialog_.ask(
        {FileRequest::Mode::SaveFile, "Export to hand in", hand_in_file_name(assignment_.title, student()), {".json"}},
        export_to);
}

void HomeworkView::follow_item(Ui& ui) {
    if (wanted_item_ == item_) {
        if (essay_) essay_->update(ui);
        return;
    }
    // What was open stays on show until its answer is recorded and the next question is ready.
    const bool opened = !judging() && !(essay_ && essay_->busy()) && study_.store().loaded() &&
                        runner_->attempt(ui.session, gathered_, [&] { open_item(ui); });
    if (!opened) ui.wake_in(seconds_between_polls);
    if (!opened && ui.lists_controls) ui.controls.push_back({"computing", {}});
}

void HomeworkView::update(Ui& ui) {
    errands_.follow(ui);
    follow_store(ui, study_);
    if (study_.store().has_left()) essay_.reset();
    const bool named = !student().empty();
    if (!essay_) study_.follow_departure();
    leave_.update(ui, study_);
    if (named && student().empty()) forget_student();
    try {
        if (judging()) step_.judge(ui, study_);
        follow_item(ui);
        if (study_.open() != nullptr) step_.stage(ui, study_);
    } catch (const InputError& error) {
        notices_.emplace_back(error.what());
        essay_.reset();
        study_.close();
        item_ = wanted_item_ = std::nullopt;
    }
    if (explaining()) ui.staging.panels = {{"dataflow"}, {"output", "heads"}};
    if (!item_) {
        ui.staging.panels.emplace();
        ui.staging.controls.emplace();
    }
    for (std::string& notice : study_.store().take_notices()) notices_.push_back(std::move(notice));
    if (!notices_.empty())
        ui.notices.push_back({notices_.front(), {{"OK", "", [this](Ui&) { notices_.clear(); }}}, true});
    if (!study_.store().warning().empty()) ui.notices.push_back({study_.store().warning(), {}, true});
    dialog_.draw(ui);
}

void HomeworkView::cut_name(Ui& ui, Canvas& canvas, Rect& area) {
    cut_subheading(canvas, area, "Your name");
    cut_paragraph(canvas, area,
                  {{"Type it as your teacher knows it. It picks your numbers, and your answers are kept under it.",
                    canvas.note()}},
                  6);
    Rect row = area.cut_top(control_height, 8);
    const bool named = !folded_text(typed_name_).empty();
    bool start = right_button(ui, row, "Start", "Opens the questions.", named ? Emphasis::Strong : Emphasis::Disabled);
    start = text_row(ui, row, "student name", "First and last name", typed_name_, "Capitals do not matter.") || start;
    if (ImGui::IsItemEdited()) {
        errands_.send(ui, errand([saved = study_.store().saved()] { return saved->profiles(); },
                                 [this](Ui& /*now*/, std::vector<std::string> names) {
                                     known_names_ = names_like(std::move(names), typed_name_);
                                 }));
    }
    if (start && named) study_.use_profile(typed_name_);
    for (std::size_t i = 0; i < known_names_.size(); ++i) {
        row = area.cut_top(control_height, 4);
        if (left_button(ui, row, fmt::format("Go on##Go on {}", i + 1), "Opens the work saved under this name."))
            study_.use_profile(known_names_[i]);
        canvas.text(row, "as " + known_names_[i], canvas.body());
    }
}

void HomeworkView::cut_items(Ui& ui, Canvas& canvas, Rect& area) {
    const Progress work = work_on(assignment_, study_.progress());
    bool suggested = false;
    for (std::size_t i = 0; i < item_count(); ++i) {
        Rect row = area.cut_top(46);
        canvas.fill({row.x, row.y, row.w, 1}, canvas.palette.rule);
        std::string label = "Explain why";
        std::string state;
        bool to_do = false;
        const Rect sign = row.cut_left(22, 10).inset(0, 12);
        if (i < exercises_.size()) {
            const std::vector<Attempt> tried = work.attempts_at(assigned_question(assignment_, work, *exercises_[i]));
            const ExerciseStatus status = status_of(tried);
            const Index limit = assignment_.exercises[i].terms.attempts;
            const bool unsolved = status == ExerciseStatus::Wrong || status == ExerciseStatus::NotAttempted;
            to_do = unsolved && (limit == 0 || std::ssize(tried) < limit);
            draw_status(canvas, sign, status);
            label = exercise_title(study_.course().lesson_named(exercises_[i]->lesson), *exercises_[i]);
            state = fmt::format("{} · {} · {}", points_label(assignment_.exercises[i].points),
                                name_of(exercises_[i]->grade), status_text(status));
            if (unsolved && limit > 0)
                state += fmt::format(", {} left", counted(std::max<Index>(limit - std::ssize(tried), 0), "attempt"));
        } else {
            const auto saved = work.explanations.find(explanation_keys(assignment_, work)[i - exercises_.size()]);
            to_do = saved == work.explanations.end() || trimmed(saved->second.text).empty();
            draw_status(canvas, sign, to_do ? ExerciseStatus::NotAttempted : ExerciseStatus::RightFirstTry);
            state = to_do ? "not marked · not written" : "not marked · written";
        }
        if (right_button(ui, row, fmt::format("Open##question {}", i + 1), "Opens this question.",
                         to_do && !suggested ? Emphasis::Strong : Emphasis::Plain))
            go_to(ui, i);
        suggested = suggested || to_do;
        row = row.inset(0, 5);
        canvas.text(row.cut_top(20), fmt::format("{}. {}", i + 1, label), canvas.body().sized(14));
        canvas.text(row, state, canvas.note());
    }
    area.cut_top(8);
    cut_export(ui, canvas, area, !suggested);
}

void HomeworkView::cut_export(Ui& ui, Canvas& canvas, Rect& area, bool all_done) {
    const Progress work = work_on(assignment_, study_.progress());
    Rect row = area.cut_top(control_height, 8);
    if (left_button(ui, row, "Export to hand in…", "Writes the file to give to your teacher, under your name.",
                    all_done && !(in_lms_ && assignment_.explain.empty()) ? Emphasis::Strong : Emphasis::Plain))
        ask_where_to_export();
    const std::string news = exported_to_.empty() ? what_to_hand_in(assignment_, in_lms_)
                             : exported_ == work
                                 ? fmt::format("Exported {}. Hand in {}", amount_of_work({&work, 1}), exported_to_)
                                 : "You have done more since you exported. Export again.";
    cut_paragraph(canvas, area, {{news, exported_to_.empty() ? canvas.note() : canvas.body()}}, 10);
    if (in_lms_) return;
    row = area.cut_top(control_height, 8);
    if (left_button(ui, row, LeaveDialog::label, LeaveDialog::tip)) leave_.ask();
    if (right_button(ui, row, "Not you?", "Your answers stay on this computer.", Emphasis::Quiet)) {
        study_.use_profile("");
        forget_student();
    }
}

float HomeworkView::draw_cover(Ui& ui, Canvas& canvas, Rect area) {
    Rect row = area.cut_top(control_height, 4);
    if (!in_lms_ && right_button(ui, row, "Close##Close assignment", "Your answers are kept.", Emphasis::Quiet))
        ui.apply({setting::assignment.reset()});
    canvas.text(row, assignment_.title, canvas.body().sized(17).bold());
    if (!assignment_.instructions.empty())
        cut_paragraph(canvas, area, {{assignment_.instructions, canvas.body().sized(14.5F)}}, 8);
    cut_paragraph(canvas, area, {{rules_of(assignment_), canvas.note()}}, 10);
    student().empty() ? cut_name(ui, canvas, area) : cut_items(ui, canvas, area);
    return area.y;
}

void HomeworkView::draw_footer(Ui& ui, Rect row) {
    const std::size_t item = *item_;
    const bool last = item + 1 == item_count();
    const bool over = explaining() || study_.finished() || study_.attempts_left() == 0;
    if (right_button(ui, row, last ? "Finish##homework Next" : "Next##homework Next",
                     "You can come back to it. (Page Down)", over ? Emphasis::Strong : Emphasis::Plain) ||
        ui.pressed("page-down"))
        go_to(ui, last ? std::nullopt : std::optional(item + 1));
    if (left_button(ui, row, "Back##homework Back", "(Page Up)") || ui.pressed("page-up"))
        go_to(ui, item == 0 ? std::nullopt : std::optional(item - 1));
    if (left_button(ui, row, "All questions", "The list, and the export.", Emphasis::Quiet)) go_to(ui, std::nullopt);
}

void HomeworkView::draw(Ui& ui, Rect area) {
    if (!item_) {
        show_scrolling_rows(ui, "homework", area,
                            [&](Canvas& canvas, Rect& inside) { inside.y = draw_cover(ui, canvas, inside); });
        return;
    }
    std::string line = fmt::format("Question {} of {}", *item_ + 1, item_count());
    if (!essay_) line += " · " + points_label(assignment_.exercises[*item_].points);
    if (const std::optional<Index> left = study_.attempts_left(); left && !study_.solved())
        line += fmt::format(" · {} left", counted(*left, "attempt"));
    const Rect top = area.cut_top(16, 6);
    Canvas head = ui.canvas(top);
    head.text(top, line, head.note());
    show_canvas(ui, "homework place", head);
    draw_footer(ui, area.cut_bottom(control_height + 4, 6));
    if (essay_) {
        show_scrolling_rows(ui, "explain", area,
                            [&](Canvas& canvas, Rect& inside) { inside.y = essay_->draw(ui, canvas, inside); });
    } else {
        step_.draw(ui, area, study_);
    }
}

}  // namespace blockscope
