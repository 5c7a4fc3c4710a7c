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

    bool intervenes() const { return !plan.mute.empty() || !edits.empty() || !gains.empty(); }
    /// The gains and then the edits, for the engine. The mutes are in the plan, as each adds a step to the graph.
    std::vector<Intervention> interventions() const;
    bool operator==(const Setup&) const = default;
};

/// Throws an InputError, with the nearest valid settings as its fixes, if no model can be built so.
Setup configure(const Spec& model, const Scene& scene);

}  // namespace blockscope
