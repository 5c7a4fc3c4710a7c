#pragma once

#include <array>
#include <string_view>

#include "engine/base/enum_names.h"
#include "engine/base/index.h"

namespace blockscope {

/// Slows rotary positions down, so that a model can read texts longer than those it was first trained on.
struct RotaryScaling {
    /// `Linear` slows every pair of columns. The others spare the fast pairs, which tell near tokens apart.
    enum class Kind { None, Linear, Llama3, Yarn };

    Kind kind = Kind::None;
    double factor = 1;
    /// The length of the first training texts. A pair that turns more than `fast_turns` times in that length keeps
    /// its rate, one that turns fewer than `slow_turns` times is slowed by the whole factor, and the rest are blended.
    Index original_positions = 1;
    double slow_turns = 1;
    double fast_turns = 32;
    /// YaRN's blend starts and ends at whole pairs.
    bool whole_pairs = true;
    /// Multiplies the turned columns.
    double amplitude = 1;

    bool operator==(const RotaryScaling&) const = default;
};

constexpr std::array<std::string_view, 4> names(RotaryScaling::Kind /*tag*/) {
    return {"none", "linear", "llama3", "yarn"};
}

/// The angle, in radians, by which pair number `pair` of `pairs` turns from one token to the next.
double rotary_rate(double base, const RotaryScaling& scaling, Index pair, Index pairs);

/// Throws an InputError if it would give rates that are not numbers.
void validate(const RotaryScaling& scaling, double base);

}  // namespace blockscope
