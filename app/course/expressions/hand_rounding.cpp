#include "app/course/expressions/hand_rounding.h"

#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "app/course/expressions/lesson_value.h"

namespace blockscope {
namespace {

/// muparser's operators are plain functions with no data, so each number of decimals has its own.
template <class Operator, int... Decimals>
RoundingOperator rounding_operator(int decimals, std::integer_sequence<int, Decimals...> /*all*/) {
    constexpr std::array<RoundingOperator, sizeof...(Decimals)> operators{
        [](double a, double b) { return rounded_to(Operator{}(a, b) * (1 + 1e-12), Decimals); }...};
    return operators.at(decimals);
}

constexpr auto every_count_of_decimals = std::make_integer_sequence<int, 7>{};

}  // namespace

double HandRounding::rounded(double value) const {
    return rounded_to(value + (halves_up ? 1e-6 : -1e-6) * std::pow(10.0, -decimals), decimals);
}

RoundingOperator rounding_product(int decimals) {
    return rounding_operator<std::multiplies<>>(decimals, every_count_of_decimals);
}

RoundingOperator rounding_quotient(int decimals) {
    return rounding_operator<std::divides<>>(decimals, every_count_of_decimals);
}

}  // namespace blockscope
