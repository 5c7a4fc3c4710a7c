#include "engine/formats/precision.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "engine/base/half.h"

namespace blockscope {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are read and written as memory holds them");

template <class Number, HalfType Type = HalfType::F16>
bool decode_all(std::string_view bytes, float* values) {
    bool finite = true;
    for (std::size_t at = 0; at < bytes.size() / sizeof(Number); ++at) {
        Number number{};
        std::memcpy(&number, bytes.data() + at * sizeof number, sizeof number);
        if constexpr (std::is_same_v<Number, Half>) {
            values[at] = widen(Type, number);
        } else {
            values[at] = static_cast<float>(number);
        }
        finite &= std::isfinite(values[at]);
    }
    return finite;
}

}  // namespace

Index bytes_per_number(Precision precision) {
    return precision == Precision::Float64 ? 8 : precision == Precision::Float32 ? 4 : 2;
}

std::optional<Precision> precision_of_dtype(std::string_view dtype) {
    if (dtype == "F64") return Precision::Float64;
    if (dtype == "F32") return Precision::Float32;
    if (dtype == "F16") return Precision::Float16;
    if (dtype == "BF16") return Precision::BFloat16;
    return std::nullopt;
}

bool decode_floats(std::string_view bytes, Precision precision, float* values) {
    switch (precision) {
        case Precision::Float64: return decode_all<double>(bytes, values);
        case Precision::Float32: return decode_all<float>(bytes, values);
        case Precision::Float16: return decode_all<Half>(bytes, values);
        case Precision::BFloat16: break;
    }
    return decode_all<Half, HalfType::BF16>(bytes, values);
}

}  // namespace blockscope
