#pragma once

#include <string>

#include "engine/base/index.h"

namespace blockscope {

/// With `digits` significant digits, no trailing zeros and a true minus sign.
std::string number_text(double value, int digits = 4);
/// A share from 0 to 1 as "78%"; one that would round to nothing or to all as "<1%" or ">99%".
std::string percent_text(double share);
/// With a fixed number of decimals and a true minus sign; `with_sign` also writes the plus.
std::string fixed_text(double value, int decimals, bool with_sign = false);
/// "0–1", or "4" for a range of one.
std::string range_text(Range range);

}  // namespace blockscope
