#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/steps.h"
#include "engine/formats/precision.h"

namespace blockscope {

/// A tensor that another program saved, with any number of axes.
struct SavedArray {
    std::string name;
    std::vector<Index> shape;
    /// As it was stored.
    Precision precision = Precision::Float32;
    /// Row-major. NaN and infinity are kept.
    std::vector<float> values;
};

Steps<std::vector<float>> decode_numbers(std::string_view bytes, Precision precision, bool big_endian = false);

}  // namespace blockscope
