#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/course/answers/asked.h"

// What may stand before a result. These take folded text.
namespace blockscope {

/// "12" from "I think it is about 12".
std::string_view without_hedge(std::string_view text);

/// Whether this is a name for what is asked: "x", "answer", or "the cache" where the question is about one.
bool names_the_answer(std::string_view text, const Asked& asked);

struct StatedResult {
    std::string result;
    /// The lone numbers that it is said to equal.
    std::vector<std::string> equals;
};

/// Parts "cache = 4 × 3 = 12.9 GB ≈ 12 GiB" at its signs. Throws an InputError unless each part before the result is a
/// name for it, working or a number.
StatedResult stated_result(std::string_view text, const Asked& asked);

}  // namespace blockscope
