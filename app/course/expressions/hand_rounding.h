#pragma once

namespace blockscope {

/// Which steps of a calculation are rounded before the next is taken, as on paper. None is by default.
struct HandRounding {
    int decimals = 0;
    bool products = false;
    bool quotients = false;
    /// Roots and exponentials.
    bool functions = false;
    /// Whether 0.125 becomes 0.13 or 0.12.
    bool halves_up = true;

    double product(double value) const { return products ? rounded(value) : value; }
    double quotient(double value) const { return quotients ? rounded(value) : value; }
    double function(double value) const { return functions ? rounded(value) : value; }
    double rounded(double value) const;
};

/// `a` × `b` and `a` ÷ `b`, rounded to so many decimals, from 0 to 6.
using RoundingOperator = double (*)(double a, double b);
RoundingOperator rounding_product(int decimals);
RoundingOperator rounding_quotient(int decimals);

}  // namespace blockscope
