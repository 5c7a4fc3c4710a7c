#include <cmath>

#include "app/draw/canvas/magnify.h"
#include "app/figures/basics/basics_figures.h"
#include "app/figures/common/captions.h"
#include "app/figures/training/pass_answers.h"
#include "app/figures/training/task_board.h"

namespace blockscope {
namespace {

float draw_cups_figure(Canvas& canvas, Rect area, const View& view) {
    // Where one line of shuffles would be cramped and there is height for two, the cups are drawn larger on two.
    const auto shuffles = static_cast<float>(view.call().tokens.end());
    const Point for_one{610, 230};
    const Point for_two{186 + 64 * std::ceil(shuffles / 2), 374};
    const float factor = magnification(area, for_one);
    const bool two =
        shuffles > 4 && area.w < factor * (186 + 72 * shuffles) && area.w >= for_two.x && area.h >= factor * for_two.y;
    return draw_magnified(canvas, area, magnification(area, two ? for_two : for_one), [&](Rect inside) {
        if (!cut_cups_board(canvas, inside, view, two ? 2 : 1))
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
