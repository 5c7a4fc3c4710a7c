#pragma once

#include <string>
#include <string_view>

#include "app/course/answers/asked.h"
#include "app/course/answers/reading.h"
#include "app/session/runs/number_text.h"

namespace blockscope {

/// What a question asks for.
struct NumberForm {
    /// The unit shown beside the box, which a bare number is in: "" for none, "GiB", "MB", "B", "GFLOP", "%", "ms", or
    /// else a plain noun such as "parameters".
    std::string unit;
    /// A count, which must be exact.
    bool integer = false;
    /// Which words may stand beside the number.
    Asked asked;
};

struct TypedNumber {
    /// In the form's unit.
    double value = 0;
    bool integer = false;
    /// The size of the unit that was typed, in the form's unit.
    double scale = 1;
    /// The worth of the last digit that was typed, in the form's unit; 0 for the result of arithmetic.
    double step = 0;
    /// What `value` would be multiplied by if GB had meant GiB, or GiB had meant GB; 1 for all but sizes.
    double swapped_prefix = 1;
};

Reading<TypedNumber> read_number(std::string_view typed, const NumberForm& form = {});

/// A count must be exact. Any other number may be off by `tolerance` or by a thousandth, or be rounded to three
/// significant digits in the unit that was typed. `expected` and `tolerance` are in the form's unit.
bool matches(const TypedNumber& number, double expected, double tolerance = 0);
/// Wrong, but right had GB and GiB (or MB and MiB, and so on) been swapped.
bool matches_with_prefix_swapped(const TypedNumber& number, double expected, double tolerance = 0);
/// Wrong only because it is rounded too far: "33" for 32.816, or "229k" for a count of 229,376.
bool is_rounded_too_far(const TypedNumber& number, double expected, double tolerance = 0);

/// As one would type it, with the unit: "229,376 parameters", "32.816 GFLOP". It reads back as a match.
std::string number_text(double value, const NumberForm& form);

}  // namespace blockscope
