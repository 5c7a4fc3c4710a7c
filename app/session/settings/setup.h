#pragma once

#include <string>
#include <vector>

#include "app/session/scene/cell_address.h"
#include "app/session/scene/scene.h"
#include "engine/graph/inference.h"

namespace blockscope {

/// One norm's gain, multiplied in every pass.
struct GainScale {
    /// "layer1.attn.norm", "final_norm"
    std::string norm;
    double factor = 1;

    std::string weight() const { return norm + ".gain"; }
    bool operator==(const GainScale&) const = default;
};

/// A scene's settings, laid over its model's own, in the engine's terms.
struct Setup {
    Spec spec;
    Plan plan;
    /// For weights that the model does not have.
    Index seed = 1;
    Sampling sampling;
    std::vector<Edit> edits;
    std::vector<GainScale> gains;
    /// As site_name() writes them; and, once a run with any is prepared, the prompt that they are taken from.
    std::vector<std::string> patches;
    std::vector<Index> patch_source;

    bool backward = false;
    Descent descent;
    /// Whether the weights are those after one step; and, once such a run is prepared, the prompt that it is taken on.
    bool stepped = false;
    std::vector<Index> stepped_on;
    /// From 1, or 0 for the finished model.
    Index snapshot = 0;

    bool intervenes() const { return !plan.mute.empty() || !edits.empty() || !gains.empty() || !patches.empty(); }
    Setup without_interventions() const;
    /// The gains and then the edits, for the engine. The mutes are in the plan, as each adds a step to the graph.
    std::vector<Intervention> interventions() const;
    /// Ready for its first call. Patches take a run of their source, under the same other interventions.
    Steps<Inference> start(Weights weights) const;
    /// Differs for any two setups of one model that may give other logits.
    std::string key() const;
    bool operator==(const Setup&) const = default;
};

/// Throws an InputError, with the nearest valid settings as its fixes, if no model can be built so.
Setup configure(const Spec& model, const Scene& scene);

}  // namespace blockscope
