#pragma once

#include <string>

#include "app/figures/registry/figure.h"
#include "app/session/cost/cost_curves.h"

namespace blockscope {

float draw_cost(Canvas& canvas, Rect area, const View& view);
float draw_catalogue(Canvas& canvas, Rect area, const View& view);

// The sections of the Cost figure. Each draws at the top of `area`, and takes its room off.
void cut_cost_controls(Canvas& canvas, Rect& area, const Scene& scene, const ShownCost& shown);
void cut_cost_formulas(Canvas& canvas, Rect& area, const CostReport& report, bool in_full);
void cut_cost_parts(Canvas& canvas, Rect& area, const Cost& cost, bool in_full);
void cut_cost_plots(Canvas& canvas, Rect& area, const View& view, const ShownCost& shown);

/// The colour of an overlaid model's line and tick box.
Colour overlay_colour(const Palette& palette, const Scene& scene, const std::string& name);

}  // namespace blockscope
