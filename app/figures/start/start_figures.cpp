#include "app/draw/canvas/magnify.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/registry/figure.h"
#include "app/figures/start/next_word.h"
#include "app/figures/start/wiring.h"

namespace blockscope {

namespace {

float draw_wiring_figure(Canvas& canvas, Rect area, const View& view) {
    const Point enough{view.run.spec().distinct_layers() > 1 ? 600.0F : 420.0F, 190};
    return draw_magnified(canvas, area, canvas.plain ? magnification(area, enough) : 1,
                          [&](Rect inside) { return draw_wiring(canvas, inside, view); });
}

}  // namespace

std::vector<Figure> start_figures() {
    return {{"wiring", "How it is wired", "The blocks along the residual stream, with the model's guess after each.",
             wiring_sentence, draw_wiring_figure},
            {"next-word", "The next word", "The text up to the chosen token, and the likeliest tokens after it.",
             after_token, enlarged_figure<draw_text_and_next_word>}};
}

}  // namespace blockscope
