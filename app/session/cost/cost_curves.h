#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "app/session/cost/costing.h"
#include "app/session/settings/cost_settings.h"

namespace blockscope {

const Formula& formula_for(const CostFormulas& formulas, CostMeasure measure);
/// "2.67B", "32.8 GFLOP", "12 GiB"
std::string rounded_cost(CostMeasure measure, double amount);

/// One model's figure as one setting changes. Points that would overflow are left out.
struct CostCurve {
    std::string title;
    /// Null for the costed model.
    const CatalogueEntry* overlaid = nullptr;
    Index own_loops = 1;
    /// The setting's value, and the figure there.
    std::vector<std::pair<Index, Index>> points;
    /// The setting was not changed: the model has no loops, and is only a level to compare with.
    bool level = false;
};

/// The costed model comes first, and then the overlaid ones as published, at the same context and precision.
std::vector<CostCurve> curves_over_loops(const ShownCost& shown, CostMeasure measure);
std::vector<CostCurve> curves_over_context(const ShownCost& shown, CostMeasure measure);

}  // namespace blockscope
