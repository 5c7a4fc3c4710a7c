#pragma once

#include <string>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// What one axis of a shape is known to count, as noun_of() gives words: "token", "head", "input". It may be nothing.
using AxisNames = std::vector<std::string>;

struct LabelledSize {
    Index size = 0;
    /// Folded words: "d", "model".
    std::vector<std::string> label;
};

/// The sizes in the order of the axes. The last two axes are also the rows and the columns. Throws an InputError if a
/// label is that of no axis, or if the labels leave the order open.
std::vector<Index> sizes_in_axis_order(const std::vector<LabelledSize>& sizes, const std::vector<AxisNames>& axes);

}  // namespace blockscope
