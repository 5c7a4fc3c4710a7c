#include "app/ui/pages/course/step_bars.h"

#include <fmt/core.h>

#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Changes changes_to_map() {
    return {setting::lesson.reset(), setting::lesson_step.reset(), setting::glossary.reset(),
            setting::maximised.reset()};
}

}  // namespace

void draw_step_marks(Ui& ui, Rect row, const Study& study) {
    Canvas canvas = ui.canvas(row);
    if (const Sitting* test = study.sitting()) {
        canvas.text(row,
                    fmt::format("Question {} of {}. One attempt each, and no hints.", study.step_index() + 1,
                                test->questions.size()),
                    canvas.note());
        return show_canvas(ui, "steps", canvas);
    }
    if (study.lesson() == nullptr) return;
    const Lesson& lesson = *study.lesson();
    const std::string count = fmt::format("step {} of {}", study.step_index() + 1, lesson.steps.size());
    canvas.text(row.cut_right(canvas.width(count, canvas.note()) + 1, 8), count, canvas.note());
    const float pitch = row.w / static_cast<float>(lesson.steps.size());
    for (const LessonStep& step : lesson.steps) {
        const Rect slot = row.cut_left(pitch);
        const bool here = &step == study.step();
        const bool done = study.is_done(lesson, step);
        const float thickness = here ? 9 : done ? 5 : 3;
        const Colour colour = here ? canvas.palette.ink : done ? canvas.palette.good : canvas.palette.rule;
        canvas.fill(slot.inset(1, (slot.h - thickness) / 2), colour, 2);
        canvas.hit(slot, Hit{{setting::lesson_step.to(step.id)}, step.title + (done ? " (done)" : "")});
    }
    show_canvas(ui, "steps", canvas);
}

bool draw_step_footer(Ui& ui, Rect row, Study& study) {
    const Lesson* lesson = study.lesson();
    const bool last = lesson != nullptr && study.step_index() + 1 == lesson->steps.size();
    const bool finished =
        study.finished() || study.attempts_left() == 0 || (lesson != nullptr && study.is_done(*lesson, *study.step()));
    place_at(row.cut_right(76, 6));
    const std::string label = !finished ? "Skip" : last ? "Finish" : "Next";
    const bool onward = button(ui, label + "##lesson " + label,
                               finished ? "(Page Down)" : "Goes on, and leaves this for later. (Page Down)",
                               finished ? Emphasis::Strong : Emphasis::Plain, 76);
    if (onward || ui.pressed("page-down")) {
        study.mark_if_finished();
        if (study.sitting() != nullptr) {
            ui.apply({setting::lesson_step.to(std::to_string(study.step_index() + 2))});
        } else if (lesson == nullptr) {
            ui.apply({setting::lesson_step.to(
                std::to_string(parse_integer(ui.scene().get(setting::lesson_step)).value_or(1) + 1))});
        } else {
            ui.apply(last ? changes_to_map()
                          : Changes{setting::lesson_step.to(lesson->steps[study.step_index() + 1].id)});
        }
    }
    if (lesson != nullptr) {
        const bool first = study.step_index() == 0;
        if (left_button(ui, row, "Back##lesson Back", "The step before. (Page Up)",
                        first ? Emphasis::Disabled : Emphasis::Plain) ||
            (!first && ui.pressed("page-up")))
            ui.apply({setting::lesson_step.to(lesson->steps[study.step_index() - 1].id)});
    }
    if (left_button(ui, row, "Map##lesson Map", "All the lessons. Your place is kept.", Emphasis::Quiet))
        ui.apply(changes_to_map());
    if (left_button(ui, row, "Glossary##lesson Glossary", "Look up a term.", Emphasis::Quiet))
        ui.apply({setting::glossary.to(ui.scene().has(setting::glossary) ? "" : "all")});
    const bool has_panels = ui.staging.panels && !ui.staging.panels->empty();
    return has_panels && row.w >= button_width("Reset") &&
           left_button(ui, row, "Reset##lesson Reset", "Puts the model and the cursor back as this step set them.",
                       Emphasis::Quiet);
}

}  // namespace blockscope
