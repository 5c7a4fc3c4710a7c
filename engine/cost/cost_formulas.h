#pragma once

#include <string>
#include <vector>

#include "engine/cost/cost.h"

namespace blockscope {

struct Factor {
    /// "R", "(R − 1)", "P_stack"; empty for a plain number.
    std::string symbol;
    Index value = 0;
    /// "loops"
    std::string meaning;
};

/// A sum of products, to be typeset with its symbols, with its numbers, or both.
struct Formula {
    /// The left-hand side: "decode FLOPs", "A(t)".
    std::string name;
    std::vector<std::vector<Factor>> terms;
    /// The sum counts bits, and the result is its eighth, rounded up.
    bool bits_to_bytes = false;
    /// Worked out from the terms.
    Index result = 0;

    /// "2·P_matmul + (R − 1)·2·P_stack + R·A(t)"
    std::string with_symbols() const;
    /// "2 × 2,566,914,048 + 3 × 2 × 2,466,250,752 + 4 × 3,221,225,472"
    std::string with_numbers() const;
};

struct CostFormulas {
    Formula parameters;
    Formula decode_flops;
    Formula cache_bytes;
    Formula peak_cache_bytes;
    /// The symbols of `decode_flops` that have formulas of their own, each before its first use.
    std::vector<Formula> definitions;
};

/// The closed forms of cost_of(). They use no graph, so each is a check on the other.
CostFormulas cost_formulas(const CostQuery& query);

}  // namespace blockscope
