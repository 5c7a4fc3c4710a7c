#include "app/draw/canvas/magnify.h"
#include "app/figures/basics/basics_figures.h"
#include "app/figures/common/captions.h"
#include "app/figures/training/pass_answers.h"
#include "app/figures/training/task_board.h"

namespace blockscope {
namespace {

float draw_cups_figure(Canvas& canvas, Rect area, const View& view) {
    return draw_magnified(canvas, area, magnification(area, {610, 230}), [&](Rect inside) {
        if (!cut_cups_board(canvas, inside, view))
            return draw_missing(canvas, inside,
                                "This picture is for the models that follow the cup shuffle, such as cups-4.");
        cut_pass_answers(canvas, inside, view, true);
        return inside.y - 12;
    });
}

}  // namespace

Figure cups_figure() {
    return {"cups", "Follow the cups", "Each shuffle, how the cups then stand, and what the model says.",
            wiring_subtitle, draw_cups_figure};
}

}  // namespace blockscope
