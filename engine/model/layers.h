#pragma once

#include <string>
#include <vector>

#include "engine/model/spec.h"

namespace blockscope {

/// The model cut down to one of its distinct layers, which runs once. It lists no layers that differ.
Spec layer_spec(const Spec& model, Index layer);

inline Spec layer_spec(const Spec& model, Stage stage, Index layer) {
    return layer_spec(model, model.layers_of(stage).first + layer);
}

/// One run of one of a stage's layers.
struct LayerRun {
    Index layer = 0;
    /// The second run of a layer that runs twice.
    bool again = false;
};

/// One pass through a stage, in order.
std::vector<LayerRun> layer_runs(const Spec& model, Stage stage);

/// What follows a block's name in its second run.
constexpr std::string_view again_suffix = ".again";

/// The names of all the blocks, in the order in which they run: "pass1.layer2", "pass1.layer2.again", "coda.layer1".
std::vector<std::string> block_names(const Spec& model);

/// The layers that have one spec.
struct LayerGroup {
    Spec spec;
    Index stored = 0;
    Index skipped = 0;
    /// The blocks that they make in one pass of the looped stack, and outside it.
    Index looped = 0;
    Index once = 0;

    Index executed(Index loops) const { return checked_sum(checked_product(looped, loops), once); }
};

/// In the order of their first layers. The time taken does not depend on how many layers are alike.
std::vector<LayerGroup> layer_groups(const Spec& model);

}  // namespace blockscope
