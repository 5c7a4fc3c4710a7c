#pragma once

#include "engine/cost/catalogue.h"

namespace blockscope {

struct Miniature {
    /// Small enough to draw, with the real model's block, loops, norms, activation, biases and kind of attention.
    Spec spec;
    /// One sentence each.
    std::vector<std::string> leaves_out;
};

Miniature miniature(const CatalogueEntry& entry);

}  // namespace blockscope
