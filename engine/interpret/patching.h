#pragma once

#include <string>
#include <vector>

#include "engine/graph/inference.h"

namespace blockscope {

/// Activation patching: the interventions that give another run this slice of `source`'s tensor. Each token's numbers
/// are copied from the first call that holds them, so `source` need not be kept. Throws an InputError if it has no such
/// tensor, or none of the slice.
std::vector<Intervention> patch_from(const Inference& source, const std::string& tensor, const Slice& slice = {});

}  // namespace blockscope
