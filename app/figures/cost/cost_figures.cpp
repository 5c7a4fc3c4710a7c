#include "app/figures/cost/cost_figures.h"

#include <fmt/core.h>

#include "app/figures/common/captions.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string cost_subtitle(const View& view) {
    const auto shown = shown_cost(view);
    if (!shown->problem.empty()) return "cannot be counted";
    return fmt::format("decoding token {} · counted from shapes", grouped(shown->report.query.context));
}

}  // namespace

std::vector<Figure> cost_figures() {
    return {{"cost", "Cost",
             "What a model stores, what one more token takes to compute, and what its KV cache holds. All three follow "
             "from its shape, so no weights are needed.",
             cost_subtitle, draw_cost, false},
            {"catalogue", "Catalogue",
             "The shapes of real models. Click one to cost it, or tick it to add it to the plots.",
             fixed_subtitle("real models, newest first"), draw_catalogue, false}};
}

}  // namespace blockscope
