#pragma once

#include <string_view>
#include <vector>

#include "engine/base/error.h"

namespace blockscope {

/// A node of an expression's syntax tree. It points into the expression's text, which must outlive it.
struct Syntax {
    enum class Kind {
        Number,
        Name,
        Call,
        /// What stands in quotes. Its operands are its Words and the expressions in its braces, in order.
        Text,
        Words,
        Positive,
        Negative,
        Power,
        Multiply,
        Divide,
        Add,
        Subtract,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
        And,
        Or,
        /// The condition, the value if it holds, and the value if not.
        Conditional,
    };

    Kind kind = Kind::Number;
    /// The name, the digits, the words or the operator's sign, as written.
    std::string_view token;
    double number = 0;
    std::vector<Syntax> operands;
};

/// Throws an InputError with the cause and the column. Nesting is limited, but a chain such as 1 + 2 + 3 gives a tree
/// as deep as it is long, so the caller limits the length.
Syntax parse_expression(std::string_view expression);

/// The cause, and then the column at which `token`, a part of `expression`, begins.
InputError error_at(std::string_view expression, std::string_view token, std::string_view cause);

/// The value of an operator from Power to Or. Truth is 1 or 0.
double apply_operator(Syntax::Kind kind, double a, double b);

}  // namespace blockscope
