#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/steps.h"

namespace blockscope {

/// From the finest to the coarsest.
enum class Precision { Float64, Float32, Float16, BFloat16 };
constexpr std::array<std::string_view, 4> names(Precision /*tag*/) {
    return {"float64", "float32", "float16", "bfloat16"};
}

Index bytes_per_number(Precision precision);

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
