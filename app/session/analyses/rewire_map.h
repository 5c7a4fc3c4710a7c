#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/session/runs/focus.h"
#include "engine/interpret/rewire.h"

namespace blockscope {

constexpr std::array all_rewires{Rewire::Parallel, Rewire::Twice, Rewire::Skipped};

/// What a run makes of its prompt.
struct PromptScore {
    double loss = 0;
    Index likeliest = 0;
    float chance = 0;
};

/// A sweep over the layers, as far as it has come. It starts from the run without its rewiring and its interventions,
/// so that opening one of its cells does not change it.
struct RewireMap {
    /// Of that run, and of the open one.
    std::optional<PromptScore> plain;
    std::optional<PromptScore> open;
    std::vector<WriteSize> writes;
    /// For the first layers, in the order of Rewire.
    std::vector<std::array<double, 3>> losses;
    std::string problem;
};

/// Goes on with the sweep, unless the scene has stopped it.
RewireMap rewire_map(const View& view);

/// The loss with one layer of `plain` rewired in each way.
Steps<std::array<double, 3>> layer_losses(const Inference& plain, Index layer);

/// Throws an InputError if the prompt has no loss, or if a run and its rewired copy would be too large together.
void check_rewire_sweep(const Request& request);

/// The scene's settings for this rewiring, where they differ from what it has.
Changes changes_to_rewiring(const View& view, const Rewiring& rewiring);

}  // namespace blockscope
