#pragma once

#include <bit>
#include <cstdint>

#include "engine/base/index.h"

namespace blockscope {

/// The two 16-bit formats of checkpoints. Every number of either is exactly a float.
enum class HalfType : std::uint8_t { F16, BF16 };
using Half = std::uint16_t;

/// All of these bits are set in NaN and infinity, and in no other number.
constexpr Half exponent_bits(HalfType type) {
    return type == HalfType::F16 ? 0x7C00 : 0x7F80;
}

inline float widen(HalfType type, Half half) {
    if (type == HalfType::BF16) return std::bit_cast<float>(std::uint32_t{half} << 16U);
    const std::uint32_t bits = (half & 0x8000U) << 16U | (half & 0x7FFFU) << 13U;
    if ((half & 0x7C00U) == 0x7C00U) return std::bit_cast<float>(bits | 0x7F800000U);
    // The exponent's bias goes from 15 to 127. A product also gets the subnormal numbers right.
    return std::bit_cast<float>(bits) * 0x1p112F;
}

/// A matrix of halves lies in panels, [outputs / panel_width, inputs, panel_width], the last filled up with zeros. A
/// product then reads memory in order, one cache line for each input, and needs no sums across a register.
constexpr Index panel_width = 32;

constexpr Index halves_in_panels(Index inputs, Index outputs) {
    return (outputs + panel_width - 1) / panel_width * panel_width * inputs;
}

constexpr Index place_in_panels(Index inputs, Index input, Index output) {
    return (output / panel_width * inputs + input) * panel_width + output % panel_width;
}

}  // namespace blockscope
