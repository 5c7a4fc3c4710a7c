#pragma once

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "engine/base/half.h"
#include "engine/base/random.h"
#include "engine/model/weights.h"

namespace blockscope::testing {

/// From the formats' definitions, with none of the engine's tricks with bits.
inline float half_by_definition(HalfType type, Half half) {
    const int fraction_bits = type == HalfType::F16 ? 10 : 7;
    const int bias = type == HalfType::F16 ? 15 : 127;
    const int exponent = (half & 0x7FFF) >> fraction_bits;
    const double fraction = std::ldexp(half % (1 << fraction_bits), -fraction_bits);
    const double size = exponent == 0 ? std::ldexp(fraction, 1 - bias) : std::ldexp(1 + fraction, exponent - bias);
    return static_cast<float>(half >= 0x8000 ? -size : size);
}

/// Of either sign, and from 1/64 up to 1/4 in size.
inline Half random_half(HalfType type, Random& random) {
    const int fraction_bits = type == HalfType::F16 ? 10 : 7;
    const std::uint64_t smallest = ((type == HalfType::F16 ? 15 : 127) - 6) << fraction_bits;
    return static_cast<Half>(smallest + random.bits() % (4 << fraction_bits) + random.bits() % 2 * 0x8000);
}

inline std::string with_header_length(const std::string& header) {
    const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{header.size()});
    return std::string(length.begin(), length.end()) + header;
}

/// A safetensors file of random halves under Blockscope's own names, and the same numbers as floats.
struct HalfCheckpoint {
    HalfCheckpoint(const Spec& spec, HalfType type) {
        Random random(1);
        std::string header;
        std::string data;
        for (const WeightSlot& slot : weight_slots(spec)) {
            const std::size_t first = data.size();
            Tensor tensor(slot.shape);
            for (float& value : tensor.values) {
                const Half half = random_half(type, random);
                value = half_by_definition(type, half);
                data += {static_cast<char>(half % 256), static_cast<char>(half / 256)};
            }
            header += fmt::format(R"({}"{}":{{"dtype":"{}","shape":[{},{}],"data_offsets":[{},{}]}})",
                                  header.empty() ? "{" : ",", slot.name, type == HalfType::F16 ? "F16" : "BF16",
                                  slot.shape.rows.size, slot.shape.columns.size, first, data.size());
            floats.emplace(slot.name, std::make_shared<Tensor>(std::move(tensor)));
        }
        bytes = with_header_length(header + "}") + data;
    }

    std::string bytes;
    Weights floats;
};

}  // namespace blockscope::testing
