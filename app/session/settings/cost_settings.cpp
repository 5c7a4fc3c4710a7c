#include "app/session/settings/settings.h"

namespace blockscope {

std::vector<Setting> cost_settings() {
    constexpr auto integer = Setting::Kind::Integer;
    constexpr Group view = Group::View;
    return {
        text_setting(view, "cost_model", "Costed model",
                     "A catalogue name, a built-in model, a folder or a config.json; the open model by default."),
        number_setting(view, "cost_context", "Costed context",
                       "The number of the token being decoded, which looks at itself and all before it. By default the "
                       "open model's own text, or 8,192 for any other model. Any length is costed, even past what a "
                       "model was trained for.",
                       integer, 1, unbounded, ""),
        number_setting(view, "cost_loops", "Costed loops",
                       "How many times the stack runs. Loops add arithmetic, and no parameters.", integer, 1, unbounded,
                       ""),
        choice_setting(view, "cost_block", "Costed block",
                       "Serial or parallel. The FLOPs are the same; a shared norm saves only its own parameters.",
                       {"serial", "parallel", "parallel-two-norms"}, ""),
        number_setting(view, "cost_kv_heads", "Costed KV heads",
                       "Heads with their own K and V. Fewer make the cache and the K and V matrices smaller.", integer,
                       1, unbounded, ""),
        choice_setting(view, "cost_cache", "Costed cache",
                       "Keeps K and V for every pass, or one set that the passes share: the last pass's, their mean or "
                       "the first's, which are all the same size.",
                       {"per-pass", "last", "mean", "first"}, ""),
        number_setting(view, "cost_bits", "Cache precision", "Bits for each cached value.", integer, 1, 64, "16"),
        text_setting(view, "cost_set", "Other costed settings",
                     "Any other settings of the costed model, with semicolons between: layers=24; devices=8."),
        choice_setting(view, "cost_view", "Cost panel shows",
                       "Everything in brief, or the formulas, the parts or the plots in full.",
                       {"overview", "formulas", "parts", "plots"}, "overview"),
        choice_setting(view, "cost_plot", "Plotted cost", "The figure that is plotted against loops and context.",
                       {"parameters", "flops", "cache"}, "flops"),
        text_setting(view, "cost_overlay", "Overlaid models",
                     "Up to six catalogue names, with commas between, to plot beside the costed model."),
        choice_setting(view, "catalogue_filter", "Catalogue shows",
                       "Lists only the models with this wiring. A looped model counts as looped, whatever its block.",
                       {"all", "serial", "parallel", "looped"}, "all"),
    };
}

}  // namespace blockscope
