#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace blockscope {

struct AnswerUnit {
    enum class Measure { Count, Size, Work, Time, Share };

    Measure measure = Measure::Count;
    /// In ones, bytes, FLOP, seconds or wholes.
    double size = 1;
    /// "GiB"
    std::string symbol;
    /// The size of GiB over that of GB for GB, and the other way round for GiB.
    double swapped_prefix = 1;
};

// These take folded words.

/// "gib", "gigabytes", "tflops", "ms", "%".
std::optional<AnswerUnit> unit_named(std::string_view word);
/// 1e6 for "m" or "million".
std::optional<double> multiplier_named(std::string_view word);

/// "a size", "a time".
std::string_view measure_text(AnswerUnit::Measure measure);

}  // namespace blockscope
