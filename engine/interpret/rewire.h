#pragma once

#include <array>
#include <vector>

#include "engine/graph/inference.h"

namespace blockscope {

/// What can be done to a layer. `Parallel` keeps both norms, and makes a layer serial if it was parallel.
enum class Rewire { Parallel, Twice, Skipped };
constexpr std::array<std::string_view, 3> names(Rewire /*tag*/) {
    return {"parallel", "twice", "skipped"};
}

/// The list of a rewiring that does this to the layers of a model with such blocks.
LayerSet& layers_for(Rewiring& rewiring, Rewire how, Block block);

/// The mean cross-entropy, in nats, of predicting each of the prompt's tokens from those before it. Throws an
/// InputError if the prompt is one token.
double prompt_loss(const Inference& run);

/// The same with one distinct layer of `run` rewired. `run` must not be rewired itself.
/// Only what follows the layer is computed again.
Steps<double> rewired_loss(const Inference& run, Index layer, Rewire how);

/// The length of what each branch of a block adds, over that of the stream that enters the block.
struct WriteSize {
    double attention = 0;
    double ffn = 0;
};

/// For each distinct layer of a run that is not rewired. It is the median over the prompt's tokens, since a real
/// model's first token can outweigh all the rest, and the mean over a loop's passes.
std::vector<WriteSize> write_sizes(const Inference& run);

}  // namespace blockscope
