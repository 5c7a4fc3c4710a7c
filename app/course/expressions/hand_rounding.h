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
    /// For the operators * and /: a half goes away from zero, even where the double falls just short of it.
    double rounded_away_from_zero(double value) const;
};

}  // namespace blockscope
