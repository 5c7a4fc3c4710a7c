#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/session/runs/focus.h"
#include "engine/cost/catalogue.h"
#include "engine/cost/cost_formulas.h"

namespace blockscope {

/// All that costing needs of a model.
struct CostedModel {
    std::string title;
    Spec spec;
    /// Null unless it is from the catalogue.
    const CatalogueEntry* entry = nullptr;
    /// For a folder or a file that cannot be run.
    std::string why_no_weights;
    /// What its config has that is not implemented, if anything.
    std::string caveat;
};
/// A catalogue name, a built-in model, a folder or a config.json. No weights are read.
CostedModel costed_model(const std::string& name);
/// The scene's model, which the scene may carry.
CostedModel costed_model(const Scene& scene);

struct CostReport {
    CostedModel model;
    CostQuery query;
    Cost cost;
    CostFormulas formulas;
    /// The caveats, one sentence each.
    std::vector<std::string> notes;
};
/// The model with the settings laid over it. Throws an InputError if there is no such model, or a count overflows.
CostReport cost_report(CostedModel model, const Scene& settings, Index context, Index cache_bits);

/// "48 layers · width 2,048 · 16 heads of 128 · …"
std::string shape_text(const CostQuery& query);

/// What the Cost panel shows for a scene.
struct ShownCost {
    /// Why nothing can be shown; empty otherwise.
    std::string problem;
    CostReport report;
    /// The same model, context and precision without the panel's own changes.
    CostReport unchanged;
    std::vector<const CatalogueEntry*> overlaid;
};
std::shared_ptr<const ShownCost> shown_cost(const View& view);
/// Differs for any two scenes whose costing differs, given one run.
std::string costing_key(const Scene& scene);

/// Takes back the panel's changes to the costed model; empty if there are none.
Changes changes_to_reset_cost(const Scene& scene);
/// Costs another model as it comes. An empty name is the open model.
Changes changes_to_cost(const Scene& scene, const std::string& model);

constexpr std::size_t max_overlaid = 6;
/// The names in `cost_overlay`, in lower case and each once.
std::vector<std::string> overlaid_names(const Scene& scene);
/// Adds or removes one overlaid model. One too many pushes out the earliest.
Change toggled_overlay(const Scene& scene, const std::string& name);

/// If the scene's model can only be costed (a catalogue name, a lone config, too large a checkpoint), the scene that
/// shows its cost, with the same settings; otherwise the scene itself. Throws an InputError if it cannot be costed.
Scene scene_for_costing(const Scene& scene);

}  // namespace blockscope
