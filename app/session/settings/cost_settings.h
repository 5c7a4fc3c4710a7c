#pragma once

#include "app/session/settings/declared.h"
#include "engine/graph/plan.h"

namespace blockscope {

enum class CostView { Overview, Formulas, Parts, Plots };
constexpr std::array<std::string_view, 4> names(CostView /*tag*/) {
    return {"overview", "formulas", "parts", "plots"};
}

enum class CostMeasure { Parameters, Flops, Cache };
constexpr std::array<std::string_view, 3> names(CostMeasure /*tag*/) {
    return {"parameters", "flops", "cache"};
}

enum class CatalogueFilter { All, Serial, Parallel, Looped };
constexpr std::array<std::string_view, 4> names(CatalogueFilter /*tag*/) {
    return {"all", "serial", "parallel", "looped"};
}

namespace setting {

inline constexpr Declared<std::string_view> cost_model{
    Group::View, "cost_model", "Costed model",
    "A catalogue name, a built-in model, a folder or a config.json; the open model by default."};
inline constexpr Declared<std::optional<Index>> cost_context{
    Group::View,
    "cost_context",
    "Costed context",
    "The number of the token being decoded, which looks at itself and all before it. By default the "
    "open model's own text, or 8,192 for any other model. Any length is costed, even past what a "
    "model was trained for.",
    {},
    1,
    unbounded};
inline constexpr Declared<std::optional<Index>> cost_loops{
    Group::View,
    "cost_loops",
    "Costed loops",
    "How many times the stack runs. Loops add arithmetic, and no parameters.",
    {},
    1,
    unbounded};
inline constexpr Declared<std::optional<Block>> cost_block{
    Group::View, "cost_block", "Costed block",
    "Serial or parallel. The FLOPs are the same; a shared norm saves only its own parameters."};
inline constexpr Declared<std::optional<Index>> cost_kv_heads{
    Group::View,
    "cost_kv_heads",
    "Costed KV heads",
    "Heads with their own K and V. Fewer make the cache and the K and V matrices smaller.",
    {},
    1,
    unbounded};
inline constexpr Declared<std::optional<CachePolicy>> cost_cache{
    Group::View, "cost_cache", "Costed cache",
    "Keeps K and V for every pass, or one set that the passes share: the last pass's, their mean or "
    "the first's, which are all the same size."};
inline constexpr Declared<Index> cost_bits{
    Group::View, "cost_bits", "Cache precision", "Bits for each cached value.", 16, 1, 64};
inline constexpr Declared<std::string_view> cost_set{
    Group::View, "cost_set", "Other costed settings",
    "Any other settings of the costed model, with semicolons between: layers=24; devices=8."};
inline constexpr Declared<CostView> cost_view{Group::View, "cost_view", "Cost panel shows",
                                              "Everything in brief, or the formulas, the parts or the plots in full.",
                                              CostView::Overview};
inline constexpr Declared<CostMeasure> cost_plot{Group::View, "cost_plot", "Plotted cost",
                                                 "The figure that is plotted against loops and context.",
                                                 CostMeasure::Flops};
inline constexpr Declared<std::string_view> cost_overlay{
    Group::View, "cost_overlay", "Overlaid models",
    "Up to six catalogue names, with commas between, to plot beside the costed model."};
inline constexpr Declared<CatalogueFilter> catalogue_filter{
    Group::View, "catalogue_filter", "Catalogue shows",
    "Lists only the models with this wiring. A looped model counts as looped, whatever its block.",
    CatalogueFilter::All};

}  // namespace setting
}  // namespace blockscope
