#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace blockscope {

struct SumPiece {
    enum class Kind { Numeral, Mark, Word };

    Kind kind = Kind::Mark;
    std::string text;
};

bool is_sum_function(std::string_view word);
/// "sqrt(2)" for "math.sqrt(2)", "np.sqrt(2)" and "torch.sqrt(torch.tensor(2))".
std::string without_library_names(std::string_view plain);

/// Splits folded text into numerals, words and the marks + - * / ^ ( ). Throws an InputError at any other mark.
std::vector<SumPiece> sum_pieces(std::string_view plain);

struct SumResult {
    double value = 0;
    /// The worth of the last digit of a lone number; 0 for arithmetic.
    double step = 0;
    /// The arithmetic as it was understood; empty for a lone number.
    std::string working;
};

/// The words may be multipliers, sqrt, exp, ln, log2, log10 and e. Nothing if a numeral does not suit the decimal mark;
/// throws an InputError for other faults.
std::optional<SumResult> work_out_sum(const std::vector<SumPiece>& pieces, char decimal_mark);

}  // namespace blockscope
