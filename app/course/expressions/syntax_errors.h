#pragma once

#include <string_view>

#include "engine/base/error.h"

namespace blockscope {

/// What the grammar needed at the place where it stopped.
enum class Needed { Value, End, ClosingBracket, NextArgument, Colon, ClosingQuote, SingleBraces };

/// Says what is wrong. `rest` is the part of `expression` that could not be read, and `opening` the innermost bracket,
/// question mark, quote or brace that is still open.
InputError syntax_error(std::string_view expression, std::string_view rest, std::string_view opening, Needed needed);

}  // namespace blockscope
