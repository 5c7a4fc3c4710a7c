#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// Any text as a string literal in printable ASCII, which is therefore safe in a comment too. A long one is cut short
/// with "...", so that it fits on a line.
std::string python_string(std::string_view text);

/// "10000.0", "1e-05"
std::string python_float(double value);

/// A list for a statement at the left margin. One that is too long for a line goes over several.
std::string python_list(const std::vector<std::string>& items);
std::string python_list(std::span<const Index> numbers);

}  // namespace blockscope
