#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/base/index.h"

namespace blockscope {

/// From the finest to the coarsest.
enum class Precision { Float64, Float32, Float16, BFloat16 };
constexpr std::array<std::string_view, 4> names(Precision /*tag*/) {
    return {"float64", "float32", "float16", "bfloat16"};
}

Index bytes_per_number(Precision precision);

/// From a safetensors `dtype`, such as "BF16". Nothing for integers and quantised types.
std::optional<Precision> precision_of_dtype(std::string_view dtype);

/// Writes little-endian numbers to `values` as floats, and says whether all are finite.
bool decode_floats(std::string_view bytes, Precision precision, float* values);

}  // namespace blockscope
