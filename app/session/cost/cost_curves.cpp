#include "app/session/cost/cost_curves.h"

#include <algorithm>
#include <set>

#include "engine/cost/units.h"

namespace blockscope {
namespace {

struct PlottedQuery {
    std::string title;
    CostQuery query;
    const CatalogueEntry* entry = nullptr;
};

std::vector<PlottedQuery> plotted_queries(const ShownCost& shown) {
    const CostQuery& own = shown.report.query;
    std::vector<PlottedQuery> all{{shown.report.model.title, own}};
    for (const CatalogueEntry* entry : shown.overlaid) {
        const CostQuery query{entry->spec, {}, own.context, own.cache_bits};
        if (entry != shown.report.model.entry) {
            all.push_back({entry->title, query, entry});
        } else if (query != own) {
            all.push_back({"as published", query, entry});
        }
    }
    return all;
}

/// From 1 to `max`, evenly on a linear axis and on a logarithmic one.
std::set<Index> spread_up_to(Index max) {
    constexpr Index steps = 32;
    std::set<Index> values{1, max};
    for (Index i = 1; i < steps; ++i) values.insert(std::max<Index>(1, max / steps * i + max % steps * i / steps));
    for (Index half = max / 2; half > 1; half /= 2) values.insert(half);
    return values;
}

template <class Vary>
CostCurve swept(PlottedQuery plotted, CostMeasure measure, const std::set<Index>& values, const Vary& change) {
    CostCurve curve{std::move(plotted.title), plotted.entry, plotted.query.spec.loops};
    for (const Index value : values) {
        change(plotted.query, value);
        try {
            curve.points.emplace_back(value, formula_for(cost_formulas(plotted.query), measure).result);
        } catch (const InputError&) {
            break;
        }
    }
    return curve;
}

}  // namespace

const Formula& formula_for(const CostFormulas& formulas, CostMeasure measure) {
    if (measure == CostMeasure::Parameters) return formulas.parameters;
    return measure == CostMeasure::Flops ? formulas.decode_flops : formulas.cache_bytes;
}

std::string rounded_cost(CostMeasure measure, double amount) {
    if (measure == CostMeasure::Parameters) return format_count(amount);
    return measure == CostMeasure::Flops ? format_flops(amount) : format_bytes(amount);
}

std::vector<CostCurve> curves_over_loops(const ShownCost& shown, CostMeasure measure) {
    const std::vector<PlottedQuery> all = plotted_queries(shown);
    Index max = 8;
    for (const PlottedQuery& plotted : all) max = std::max(max, plotted.query.spec.loops);
    std::set<Index> counts = spread_up_to(max);
    for (const PlottedQuery& plotted : all) counts.insert(plotted.query.spec.loops);

    std::vector<CostCurve> curves;
    for (const PlottedQuery& plotted : all) {
        const bool level = !curves.empty() && plotted.query.spec.loops == 1;
        curves.push_back(swept(plotted, measure, level ? std::set<Index>{1, max} : counts,
                               [&](CostQuery& query, Index loops) { query.spec.loops = level ? 1 : loops; }));
        curves.back().level = level;
    }
    return curves;
}

std::vector<CostCurve> curves_over_context(const ShownCost& shown, CostMeasure measure) {
    const Index context = shown.report.query.context;
    const Index max = std::max<Index>(context, context <= 256 ? 256 : 32768);
    const std::vector<PlottedQuery> all = plotted_queries(shown);
    std::set<Index> contexts = spread_up_to(max);
    contexts.insert(context);
    for (const PlottedQuery& plotted : all) contexts.insert(std::clamp<Index>(plotted.query.spec.window, 1, max));

    std::vector<CostCurve> curves;
    for (const PlottedQuery& plotted : all)
        curves.push_back(swept(plotted, measure, contexts, [](CostQuery& query, Index t) { query.context = t; }));
    return curves;
}

}  // namespace blockscope
