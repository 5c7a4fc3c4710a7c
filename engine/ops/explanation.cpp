#include "engine/ops/explanation.h"

#include <algorithm>
#include <cmath>

namespace blockscope {
namespace {

Expr unary(Expr::Kind kind, Expr of) {
    Expr result{.kind = kind};
    result.arguments.push_back(std::move(of));
    return result;
}

/// Sums and products stay flat, so that they print without needless brackets.
Expr binary(Expr::Kind kind, Expr a, Expr b) {
    const bool flat = a.kind == kind && (kind == Expr::Kind::Sum || kind == Expr::Kind::Product);
    Expr result = flat ? std::move(a) : unary(kind, std::move(a));
    result.arguments.push_back(std::move(b));
    return result;
}

double function_value(Expr::Function function, double x) {
    switch (function) {
        case Expr::Function::Exp: return std::exp(x);
        case Expr::Function::Erf: return std::erf(x);
        case Expr::Function::Tanh: return std::tanh(x);
        case Expr::Function::Cos: return std::cos(x);
        case Expr::Function::Sin: return std::sin(x);
        case Expr::Function::Log: return std::log(x);
        case Expr::Function::Positive: break;
    }
    return std::max(x, 0.0);
}

}  // namespace

double evaluate(const Expr& expr, std::span<const double> lines) {
    const auto argument = [&](std::size_t i) { return evaluate(expr.arguments[i], lines); };
    double folded = expr.kind == Expr::Kind::Product ? 1 : 0;
    switch (expr.kind) {
        case Expr::Kind::Operand:
        case Expr::Kind::Constant: return expr.value;
        case Expr::Kind::Line: return lines[expr.source];
        case Expr::Kind::Difference: return argument(0) - argument(1);
        case Expr::Kind::Quotient: return argument(0) / argument(1);
        case Expr::Kind::Square: return std::pow(argument(0), 2);
        case Expr::Kind::Root: return std::sqrt(argument(0));
        case Expr::Kind::Negation: return -argument(0);
        case Expr::Kind::Function: return function_value(expr.function, argument(0));
        case Expr::Kind::Sum:
            for (const Expr& term : expr.arguments) folded += evaluate(term, lines);
            break;
        case Expr::Kind::Product:
            for (const Expr& factor : expr.arguments) folded *= evaluate(factor, lines);
            break;
    }
    return folded;
}

Expr Explanation::define(std::string name, Expr expr) {
    lines.push_back({std::move(name), std::move(expr)});
    return {.kind = Expr::Kind::Line, .source = std::ssize(lines) - 1};
}

Explanation& Explanation::conclude(Expr expr, std::string meaning) {
    lines.push_back({"", std::move(expr)});
    note = std::move(meaning);
    return *this;
}

std::vector<double> Explanation::evaluate() const {
    std::vector<double> values;
    for (const Line& line : lines) values.push_back(blockscope::evaluate(line.expr, values));
    return values;
}

Explanation explanation(Expr result, std::string meaning) {
    Explanation made;
    made.conclude(std::move(result), std::move(meaning));
    return made;
}

namespace expr {

Expr operand(std::span<const TensorView> inputs, Index input, const Cell& cell) {
    return {.kind = Expr::Kind::Operand, .value = inputs[input].at(cell), .source = input, .cell = cell};
}

Expr constant(double value) {
    return {.kind = Expr::Kind::Constant, .value = value};
}

Expr sum(std::vector<Expr> terms) {
    if (terms.empty()) return constant(0);
    if (terms.size() == 1) return std::move(terms.front());
    return {.kind = Expr::Kind::Sum, .arguments = std::move(terms)};
}

Expr square(Expr of) {
    return unary(Expr::Kind::Square, std::move(of));
}

Expr root(Expr of) {
    return unary(Expr::Kind::Root, std::move(of));
}

Expr apply(Expr::Function function, Expr to) {
    Expr result = unary(Expr::Kind::Function, std::move(to));
    result.function = function;
    return result;
}

}  // namespace expr

Expr operator+(Expr a, Expr b) {
    return binary(Expr::Kind::Sum, std::move(a), std::move(b));
}

Expr operator-(Expr a, Expr b) {
    return binary(Expr::Kind::Difference, std::move(a), std::move(b));
}

Expr operator-(Expr a) {
    return unary(Expr::Kind::Negation, std::move(a));
}

Expr operator*(Expr a, Expr b) {
    return binary(Expr::Kind::Product, std::move(a), std::move(b));
}

Expr operator/(Expr a, Expr b) {
    return binary(Expr::Kind::Quotient, std::move(a), std::move(b));
}

}  // namespace blockscope
