#include "app/ui/pages/course/step_view.h"

#include <fmt/core.h>

#include <utility>

#include "app/course/answers/options.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/ui/frame/panel_layout.h"
#include "app/ui/pages/course/step_bars.h"

namespace blockscope {
namespace {

/// A step that asks for other wiring gets the twin that was trained with it.
bool runs_model_or_twin(Session& session, const std::string& model) {
    const NamedModel& open = session.run()->source();
    if (session.scene().is(setting::model, model)) return true;
    if (!open.task || !Library::is_built_in(model)) return false;
    const TaskPtr task = session.library().open(model)->task;
    return task && task->name == open.task->name;
}

std::string exercise_label(const Exercise& exercise) {
    constexpr std::array verbs{"Choose",  "Work it out", "Give the shape", "Find the columns", "Put in order",
                               "Find it", "By hand",     "Reach the goal", "Find the fault",   "Write the code"};
    return fmt::format("{} · {}", verbs.at(static_cast<std::size_t>(exercise.kind)), name_of(exercise.grade));
}

/// Whether the exercise's proof now takes the place of its scene. The panels that it reveals were chosen for the proof.
bool shows_proof(const Study& study) {
    if (study.question() == nullptr || !study.finished()) return false;
    const Exercise& exercise = *study.question()->exercise;
    return exercise.is_prediction || !exercise.show_panels.empty() ||
           (study.solved() && (exercise.kind == ExerciseKind::Goal || exercise.kind == ExerciseKind::Fault));
}

const Scene& resting_scene(const Study& study) {
    return shows_proof(study) ? study.worked().proof : study.open()->scene;
}

}  // namespace

void StepView::set_scene(Ui& ui, const Study& study, const Scene& scene) {
    expected_ = scene;
    arriving_ = true;
    ui.later([this, &runner = study.open()->scope.runner(), scene](Session& session) {
        arriving_ = false;
        open_step_scene(session, runner, scene);
    });
}

void StepView::arrive(Ui& ui, const Study& study) {
    input_.reset(study);
    set_scene(ui, study, resting_scene(study));
    to_top_ = true;
    was_finished_ = study.finished();
    wants_another_ = false;
    handed_in_.reset();
    news_.clear();
}

void StepView::follow(Ui& ui, Study& study) {
    if (wants_another_) {
        study.another();
        arrive(ui, study);
    }
    if (!arriving_ && !ui.session.busy()) study.watch(ui.scene(), ui.session.run());
    if (!study.finished() || std::exchange(was_finished_, true)) return;
    if (news_.empty()) news_ = "after";
    // A goal that was met stays as the learner met it.
    const bool goal_met = study.solved() && study.question()->exercise->kind == ExerciseKind::Goal;
    if (shows_proof(study) && !goal_met) set_scene(ui, study, study.worked().proof);
}

void StepView::judge(Ui& ui, Study& study) {
    if (!handed_in_) return;
    const std::string typed = *std::exchange(handed_in_, std::nullopt);
    bool judged = false;
    study.runner().attempt(ui.session, gathered_to_judge_, [&] { judged = study.answer(typed); });
    if (judged) {
        news_ = "verdict";
        return;
    }
    handed_in_ = typed;
    ui.has_work_to_save = true;
}

void StepView::stage(Ui& ui, Study& study) {
    study.runner().attempt(ui.session, gathered_to_follow_, [&] { follow(ui, study); });
    stage_step(ui, *study.open(), study.finished());
    input_.update(ui, study);
    if (!ui.scene().has(setting::glossary)) return;
    std::vector<std::vector<std::string>>& columns = ui.staging.panels.value();
    columns.resize(std::min<std::size_t>(columns.size(), 1));
    columns.insert(columns.begin(), {"glossary"});
}

void StepView::cut_help(Ui& ui, const TextSetter& setter, Rect& area, Study& study) {
    const Exercise& exercise = *study.question()->exercise;
    const QuestionHelp& worked = study.worked();
    const Palette& palette = setter.canvas.palette;
    const HelpSeen help = study.help();
    for (Index i = 0; !study.finished() && i < help.hints; ++i) {
        tops_["help"] = area.y;
        setter.cut_box(area, palette.attention,
                       exercise.hints.size() > 1 ? fmt::format("Hint {} of {}", i + 1, exercise.hints.size()) : "Hint",
                       "", worked.hints[i]);
    }
    if (help.solution && !study.solved()) {
        tops_["help"] = area.y;
        setter.cut_box(area, palette.soft_ink, "Solution",
                       exercise.goal.empty() || worked.solution.empty() ? worked.answer : "", worked.solution);
    }
    if (study.finished()) setter.cut(area, study.open()->after);

    Rect row = area.cut_top(control_height, 6);
    if (!study.finished() && study.terms().hints && help.hints < std::ssize(exercise.hints)) {
        if (left_button(ui, row, help.hints == 0 ? "Hint" : "Next hint##Hint", "One step towards the answer.")) {
            study.take_hint();
            news_ = "help";
        }
    } else if (!study.finished() && study.terms().solutions &&
               left_button(ui, row, "Show the solution##Solution",
                           study.in_assignment() ? "An answer given after this earns no points."
                                                 : "The answer, and how it is worked out.")) {
        study.reveal_solution();
        news_ = "help";
        ui.wake_in(0);
    }
    if (study.finished() && !shows_proof(study) && worked.proof != study.open()->scene) {
        const bool shown = expected_ == worked.proof;
        if (left_button(ui, row, shown ? "As before" : "Show me",
                        shown ? "Puts the question's model back, to compare." : "Opens the proof in the model."))
            set_scene(ui, study, shown ? study.open()->scene : worked.proof);
    }
    if (exercise.seeded() && !study.in_assignment() && study.sitting() == nullptr &&
        left_button(ui, row, "Another one", "The same exercise with other numbers.")) {
        wants_another_ = true;
        ui.wake_in(0);
    }
}

void StepView::cut_prediction(Ui& ui, const TextSetter& setter, Rect& area, const Study& study) {
    const Question& question = *study.question();
    setter.cut_label(area, study.finished() ? "Predict" : "Predict · a guess is fine, and is never marked");
    setter.cut(area, question.text);
    if (!study.finished()) return cut_input(ui, setter, area, study);

    const auto option = [&](const std::string& letter) {
        const TextLine& words = question.options.at(read_choice(letter, question.plain_options()).value.value());
        return RichText{{TextBlock::Kind::Paragraph, {words}}};
    };
    const bool foreseen = study.judgement().value().verdict == AnswerVerdict::Correct;
    const Colour colour = setter.canvas.palette.attention;
    tops_["verdict"] = area.y;
    if (ui.lists_controls) ui.controls.push_back({"predicted", {area.x, area.y, area.w, 20}});
    setter.cut_box(area, colour, foreseen ? "What happens, as you predicted" : "What happens",
                   foreseen ? "" : "You predicted: " + plain_text(option(study.last_answer())),
                   option(study.worked().typed));
    setter.cut(area, study.open()->after);
}

void StepView::cut_input(Ui& ui, const TextSetter& setter, Rect& area, const Study& study) {
    const std::optional<std::string> typed = input_.cut(ui, setter, area, study);
    if (!typed) return;
    handed_in_ = typed;
    handed_in_at_ = ui.now;
    ui.has_work_to_save = true;
    ui.wake_in(0);
}

void StepView::cut_exercise(Ui& ui, const TextSetter& setter, Rect& area, Study& study) {
    const Question& question = *study.question();
    const Palette& palette = setter.canvas.palette;
    setter.cut_label(area, exercise_label(*question.exercise));
    setter.cut(area, question.text);
    if (study.changed_since_answered()) {
        cut_paragraph(setter.canvas, area,
                      {{study.solved() ? "This exercise has changed since you answered it. Your answer still counts."
                                       : "This exercise has changed since you answered it.",
                        setter.canvas.note().in(palette.warning)}},
                      6);
    }
    const bool spent = !study.solved() && study.attempts_left() == 0;
    if (!spent) cut_input(ui, setter, area, study);
    // Most answers are judged by the next frame, which should not flicker.
    if (handed_in_ && ui.now > handed_in_at_ + 0.3) {
        cut_paragraph(setter.canvas, area, {{"Checking…", setter.canvas.note()}}, 6);
    } else if (const std::optional<Judgement>& judged = study.judgement()) {
        tops_["verdict"] = area.y;
        const float top = area.y;
        // Options and settings show what was chosen, for as long as they are on show.
        const bool plain_to_see = (!question.options.empty() || !question.exercise->allow.empty()) && !spent;
        const std::string read = judged->read_as.empty() || plain_to_see ? "" : "Read as " + judged->read_as;
        if (study.solved()) {
            const bool repaired = question.exercise->kind == ExerciseKind::Fault && question.exercise->show.empty();
            setter.cut_box(area, palette.good, "✓ Right.", repaired ? "The model is now repaired." : read,
                           study.terms().solutions ? study.worked().solution : RichText{});
        } else if (judged->verdict == AnswerVerdict::Wrong) {
            setter.cut_box(area, palette.bad, spent ? "✗ Wrong, and no attempts are left." : "✗ Not yet.", read,
                           judged->feedback);
        } else {
            setter.cut_box(area, palette.warning, "That cannot be read.", "It costs no attempt.", judged->feedback);
        }
        if (ui.lists_controls)
            ui.controls.push_back(
                {fmt::format("verdict: {}", name_of(judged->verdict)), {area.x, top, area.w, area.y - top}});
    }
    cut_help(ui, setter, area, study);
}

void StepView::keep_news_in_view(Rect visible, float bottom) {
    if (std::exchange(to_top_, false)) ImGui::SetScrollY(0);
    // The window learns its new height a frame after the news is first drawn.
    if (news_.empty() || ++news_frames_ < 3) return;
    const float down = std::min(bottom - visible.bottom(), tops_[news_] - visible.y - 40);
    if (down > 0) ImGui::SetScrollY(ImGui::GetScrollY() + down);
    news_.clear();
    news_frames_ = 0;
}

float StepView::draw_body(Ui& ui, Canvas& canvas, Rect area, Study& study) {
    const View view = ui.view();
    // A step without panels has the page to itself.
    const TextSetter setter{canvas, study.course(), view, area.w > 600 ? 16.0F : 15.0F};
    const OpenStep& open = *study.open();
    const LessonStep* step = study.step();
    const Lesson& lesson =
        step != nullptr ? *study.lesson() : study.course().lesson_named(study.question()->exercise->lesson);
    const std::string heading = step != nullptr         ? step->title
                                : study.in_assignment() ? exercise_title(lesson, *study.question()->exercise)
                                                        : lesson.title;
    cut_paragraph(canvas, area, {{heading, canvas.body().sized(setter.size + (step != nullptr ? 2.5F : 0)).bold()}}, 6);
    setter.cut(area, open.text);
    if (study.question() != nullptr) {
        study.question()->exercise->is_prediction ? cut_prediction(ui, setter, area, study)
                                                  : cut_exercise(ui, setter, area, study);
        return area.y;
    }
    tops_["after"] = area.y;
    if (!step->wait.empty()) {
        const bool over = study.finished();
        setter.cut_box(area, over ? canvas.palette.good : canvas.palette.attention, over ? "✓ Done." : "Try it", "",
                       open.task);
        Rect row = over ? Rect{} : area.cut_top(control_height, 6);
        if (!over && left_button(ui, row, "Do it for me", "Makes the change that this step asks for."))
            set_scene(ui, study, open.done);
    }
    if (study.finished()) setter.cut(area, open.after);
    return area.y;
}

void StepView::draw(Ui& ui, Rect area, Study& study) {
    if (!study.in_assignment()) {
        // The foot is as wide on every step, and nothing above it moves it.
        const auto cut_foot = [&](float height) {
            Rect row = area.cut_bottom(height, 4);
            return row.cut_left(std::min(row.w, lesson_card_width(ImGui::GetIO().DisplaySize.x) - 24));
        };
        if (draw_step_footer(ui, cut_foot(control_height + 4), study)) set_scene(ui, study, resting_scene(study));
        draw_step_marks(ui, cut_foot(16), study);
    }

    const bool waits = study.step() != nullptr && !study.step()->wait.empty();
    const bool sets_goal = study.question() != nullptr && !study.question()->exercise->goal.empty();
    const bool explores =
        waits || sets_goal || (study.question() == nullptr && study.open()->backdrop->controls.size() > 1);
    if (!arriving_ && !same_computation(ui.scene(), expected_) &&
        (!explores || !runs_model_or_twin(ui.session, expected_.get(setting::model)))) {
        Rect row = area.cut_bottom(control_height, 6);
        Canvas canvas = ui.canvas(row);
        if (right_button(ui, row, "Return", "Puts the model back as this step set it."))
            set_scene(ui, study, resting_scene(study));
        canvas.text(row, "The model is no longer the one in this text.", canvas.note().in(canvas.palette.warning));
        show_canvas(ui, "wandered", canvas);
    }

    show_scrolling(ui, "lesson", area, [&](Canvas& canvas, Rect inside) {
        const ImVec2 origin = ImGui::GetCursorScreenPos();
        float bottom = inside.y;
        try {
            study.runner().attempt(ui.session, gathered_to_draw_,
                                   [&] { bottom = draw_body(ui, canvas, inside, study); });
        } catch (const InputError& error) {
            canvas.drawing = {};
            bottom += draw_prose(canvas, inside, {{error.what(), canvas.body().in(canvas.palette.bad)}});
        }
        underline_terms(canvas);
        ImGui::SetCursorScreenPos(origin);
        keep_news_in_view(area, bottom);
        if (!news_.empty()) ui.wake_in(0);
        const GlossaryTerm* term =
            ImGui::IsWindowHovered() ? term_at(canvas, study.course(), pointer_position()) : nullptr;
        if (term != nullptr && !term->tensors.empty()) ui.staging.spotlit_tensors = term->tensors;
        return bottom;
    });
}

}  // namespace blockscope
