#include "app/course/expressions/syntax.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/base/text.h"

namespace blockscope {

InputError error_at(std::string_view expression, std::string_view token, std::string_view cause) {
    if (token == trimmed(expression)) return InputError(std::string(cause));
    // Of several lines, only the one that holds the token is quoted.
    const auto at = static_cast<std::size_t>(token.data() - expression.data());
    const std::size_t line_start = expression.substr(0, at).rfind('\n') + 1;
    const std::size_t start = std::min(expression.find_first_not_of(" \t", line_start), at);
    Index column = 1;
    for (std::size_t offset = start; offset < at; ++column) next_character(expression, offset);
    const std::string_view line = trimmed(expression.substr(start, expression.find('\n', at) - start));
    return InputError(fmt::format("{} See column {} of \"{}\".", cause, column, line));
}

double apply_operator(Syntax::Kind kind, double a, double b) {
    using enum Syntax::Kind;
    switch (kind) {
        case Power: return std::pow(a, b);
        case Multiply: return a * b;
        case Divide: return a / b;
        case Add: return a + b;
        case Subtract: return a - b;
        case Less: return a < b;
        case LessOrEqual: return a <= b;
        case Greater: return a > b;
        case GreaterOrEqual: return a >= b;
        case Equal: return a == b;
        case NotEqual: return a != b;
        case And: return a != 0 && b != 0;
        case Or: return a != 0 || b != 0;
        default: throw std::logic_error("This is no operator of two numbers.");
    }
}

}  // namespace blockscope
