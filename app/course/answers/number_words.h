#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace blockscope {

struct SpeltNumber {
    /// As digits: "26" for "twenty-six".
    std::string numeral;
    /// How much of the text it takes up. A closing "thousand" or "million" is left, as it is after digits.
    std::size_t length = 0;
};

/// The number in English words at the start of folded text: "one hundred and twenty", "zero point five", "half". Throws
/// an InputError where a dash could join words or subtract.
std::optional<SpeltNumber> spelt_number(std::string_view text);

/// Whether this folded word can be part of such a number, without the joining "and", "a" and "point".
bool is_number_word(std::string_view word);

}  // namespace blockscope
