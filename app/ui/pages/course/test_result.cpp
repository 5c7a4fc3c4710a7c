#include "app/ui/pages/course/test_result.h"

#include <fmt/format.h>

#include "app/draw/text/prose.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {

void draw_test_result(Ui& ui, Rect area, const Study& study) {
    const Sitting& test = *study.sitting();
    const Index score = test.score(study.progress());
    const bool passed = score >= test.needed();
    Canvas canvas = ui.canvas(area);
    const Palette& palette = canvas.palette;
    cut_paragraph(canvas, area,
                  {{fmt::format("{} of {} right", score, test.questions.size()), canvas.body().sized(24).bold()}});
    cut_paragraph(
        canvas, area,
        {{passed
              ? "You have passed this unit."
              : fmt::format("It takes {} to pass. Go back to the lessons below, and then try again with new numbers.",
                            test.needed()),
          canvas.body().sized(15).in(passed ? palette.good : palette.ink)}},
        12);
    if (ui.lists_controls) ui.controls.push_back({fmt::format("score: {}", score), area});
    for (std::size_t i = 0; i < test.questions.size(); ++i) {
        const bool right = test.is_right(i, study.progress());
        const Lesson& lesson =
            study.course().lesson_named(study.course().exercise_named(test.questions[i].exercise).lesson);
        Rect row = area.cut_top(28, 2);
        canvas.hit(row, Hit{{setting::lesson.to(lesson.id), setting::lesson_step.reset()}, "Opens this lesson."});
        canvas.text(row.cut_left(24), right ? "✓" : "✗",
                    canvas.body().sized(15).in(right ? palette.good : palette.bad).bold());
        canvas.text(row, fmt::format("Question {}, on “{}”", i + 1, lesson.title), canvas.body().sized(15));
    }
    show_canvas(ui, "result", canvas);
    area.cut_top(12);
    Rect row = area.cut_top(control_height);
    if (left_button(ui, row, "Back to the map", "", passed ? Emphasis::Strong : Emphasis::Plain))
        ui.apply({setting::lesson.reset(), setting::lesson_step.reset()});
    if (left_button(ui, row, "Take it again", "The same exercises, with numbers that you have not seen."))
        ui.apply({setting::lesson_step.reset()});
}

}  // namespace blockscope
