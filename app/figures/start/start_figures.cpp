#include "app/figures/registry/figure.h"
#include "app/figures/start/next_word.h"
#include "app/figures/start/wiring.h"

namespace blockscope {

std::vector<Figure> start_figures() {
    return {{"wiring", "How it is wired", "The blocks along the residual stream, with the model's guess after each.",
             wiring_sentence, draw_wiring},
            {"next-word", "The next word", "The likeliest tokens after the chosen one.",
             [](const View& view) { return "after “" + view.run.token_at(view.focus.token) + "”"; }, draw_next_word}};
}

}  // namespace blockscope
