#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/model/tensor.h"

namespace blockscope {

/// Arithmetic that a calculator can redo, with each operand tied to the cell that it came from.
struct Expr {
    enum class Kind { Operand, Constant, Line, Sum, Difference, Product, Quotient, Square, Root, Negation, Function };
    enum class Function { Exp, Erf, Tanh, Cos, Sin, Log, Positive };

    Kind kind = Kind::Constant;
    std::vector<Expr> arguments;
    /// Of an operand or a constant.
    double value = 0;
    /// An operand's input of the op; or the number of the earlier line that is meant.
    Index source = 0;
    Cell cell;
    Function function = Function::Exp;
};

struct Explanation {
    struct Line {
        /// Empty for the last line, which gives the cell's value.
        std::string name;
        Expr expr;
    };
    std::vector<Line> lines;
    /// What the arithmetic means, in one sentence.
    std::string note;

    /// Adds a line of working and returns the expression that stands for its result.
    Expr define(std::string name, Expr expr);
    Explanation& conclude(Expr expr, std::string meaning);

    /// The value of each line, in double precision.
    std::vector<double> evaluate() const;
};

Explanation explanation(Expr result, std::string meaning);

/// `lines` holds the values of the lines before the expression's own.
double evaluate(const Expr& expr, std::span<const double> lines);

namespace expr {

Expr operand(std::span<const TensorView> inputs, Index input, const Cell& cell);
Expr constant(double value);
Expr sum(std::vector<Expr> terms);
Expr square(Expr of);
Expr root(Expr of);
Expr apply(Expr::Function function, Expr to);

}  // namespace expr

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator-(Expr a);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);

}  // namespace blockscope
