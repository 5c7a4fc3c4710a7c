#include "app/course/expressions/hand_rounding.h"

#include <cmath>

#include "app/course/expressions/lesson_value.h"

namespace blockscope {

double HandRounding::rounded(double value) const {
    return rounded_to(value + (halves_up ? 1e-6 : -1e-6) * std::pow(10.0, -decimals), decimals);
}

double HandRounding::rounded_away_from_zero(double value) const {
    return rounded_to(value * (1 + 1e-12), decimals);
}

}  // namespace blockscope
