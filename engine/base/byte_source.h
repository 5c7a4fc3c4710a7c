#pragma once

#include <functional>
#include <string>

#include "engine/base/index.h"

namespace blockscope {

/// Bytes that are read a piece at a time, so that a checkpoint is never in memory twice.
struct ByteSource {
    /// What messages call it.
    std::string name;
    Index size = 0;
    /// The range must lie within `size`.
    std::function<std::string(Range)> read;
};

}  // namespace blockscope
