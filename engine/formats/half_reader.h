#pragma once

#include <vector>

#include "engine/base/large_pages.h"
#include "engine/formats/safetensors.h"

namespace blockscope {

/// The part of a stored matrix that makes up one weight.
struct HalfSource {
    const StoredTensor& tensor;
    HalfType type;
    /// Whether it is stored [outputs, inputs], not [inputs, outputs].
    bool outputs_first;
    /// Those of its outputs that are the weight's, in turn.
    std::vector<Range> outputs;
};

/// Reads the numbers once into panels, so that what later happens to the file does not matter. Refuses NaN and
/// infinity.
Steps<std::shared_ptr<const Half>> read_panels(const HalfSource& source, BlockAllocator& memory);

}  // namespace blockscope
