#include "app/course/expressions/expression.h"

#include <fmt/core.h>

#include <cmath>

#include "app/course/expressions/syntax.h"
#include "support/catch.h"

using namespace blockscope;

namespace {

using GivenTexts = std::map<std::string, Passage, std::less<>>;

/// The model "six", whose width is 6, with n = 4 and any other givens.
struct ExpressionBench {
    LessonRunner runner;
    LessonScope scope;

    explicit ExpressionBench(GivenTexts givens = {}) : scope(runner, backdrop_with(std::move(givens)), 1, "") {}

    static Backdrop backdrop_with(GivenTexts givens) {
        givens["n"] = {"4"};
        return {.scenes = {{{"model", {"six"}}}}, .givens = std::move(givens)};
    }

    /// The value, or else the error.
    std::string outcome(const std::string& expression) const {
        try {
            return format_lesson_value(evaluate_expression(scope, expression), "plain");
        } catch (const InputError& error) {
            return error.what();
        }
    }

    void check(const std::vector<std::pair<std::string, std::string>>& rows) const {
        for (const auto& row : rows) {
            INFO(row.first);
            CHECK(outcome(row.first) == row.second);
        }
    }
};

std::string times_over(std::string_view piece, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += piece;
    return text;
}

/// A random tree, printed with only the brackets that it needs, and its value worked out directly.
struct PrintedTree {
    enum Level { Conditional, Or, And, Comparison, Sum, Product, Sign, Power, Atom };

    std::string text;
    double value = 0;
    int level = Atom;

    std::string at_level(int needed) const { return level >= needed ? text : "(" + text + ")"; }
};

PrintedTree random_printed_tree(Random& random, int depth) {
    using T = PrintedTree;
    struct Operator {
        std::string_view sign;
        int level;
        double (*apply)(double, double);
    };
    static const std::vector<Operator> operators{
        {" or ", T::Or, [](double a, double b) -> double { return a != 0 || b != 0; }},
        {"&&", T::And, [](double a, double b) -> double { return a != 0 && b != 0; }},
        {"<", T::Comparison, [](double a, double b) -> double { return a < b; }},
        {" <= ", T::Comparison, [](double a, double b) -> double { return a <= b; }},
        {">", T::Comparison, [](double a, double b) -> double { return a > b; }},
        {">=", T::Comparison, [](double a, double b) -> double { return a >= b; }},
        {"==", T::Comparison, [](double a, double b) -> double { return a == b; }},
        {" != ", T::Comparison, [](double a, double b) -> double { return a != b; }},
        {"+", T::Sum, [](double a, double b) { return a + b; }},
        {"-", T::Sum, [](double a, double b) { return a - b; }},
        {" − ", T::Sum, [](double a, double b) { return a - b; }},
        {"*", T::Product, [](double a, double b) { return a * b; }},
        {"\n× ", T::Product, [](double a, double b) { return a * b; }},
        {"/", T::Product, [](double a, double b) { return a / b; }},
        {"^", T::Power, [](double a, double b) { return std::pow(a, b); }}};

    if (depth == 0 || random.below(8) == 0) {
        const double number = static_cast<double>(random.below(9)) / 2;
        return {number == 4 ? "n" : fmt::format("{}", number), number};
    }
    const T a = random_printed_tree(random, depth - 1);
    const Index form = random.below(10);
    if (form == 0) return {"-" + a.at_level(T::Power), -a.value, T::Sign};
    const T b = random_printed_tree(random, depth - 1);
    if (form == 1 && !std::isnan(a.value) && !std::isnan(b.value))
        return {fmt::format("max({}, {})", a.text, b.text), std::max(a.value, b.value)};
    if (form == 2) {
        const T c = random_printed_tree(random, depth - 1);
        return {fmt::format("{} ? {} : {}", a.at_level(T::Or), b.text, c.text), a.value != 0 ? b.value : c.value,
                T::Conditional};
    }
    const Operator& op = operators[random.below(std::ssize(operators))];
    const bool power = op.level == T::Power;
    return {fmt::format("{}{}{}", a.at_level(power ? T::Atom : op.level), op.sign,
                        b.at_level(power ? T::Sign : op.level + 1)),
            op.apply(a.value, b.value), op.level};
}

}  // namespace

TEST_CASE("Operators bind as the reference says", "[expressions]") {
    ExpressionBench().check({
        {"2 + 3 * 4", "14"},
        {"10 - 4 - 3", "3"},
        {"24 / 4 / 2", "3"},
        {"2^3^2", "512"},
        {"-2^2", "-4"},
        {"2^-1 * 6", "3"},
        {"2^-1^2", "0.5"},
        {"1 - -3 + +2", "6"},
        {"6 × 2 ÷ 4 − 1 –\u00a01", "1"},
        {"3 > 2 > 1", "0"},
        {"2 == 2 < 2", "1"},
        {"1 or 1 and 0", "1"},
        {"0 && 1 || 7", "1"},
        {"1 ? 2 : 0 ? 3 : 4", "2"},
        {"1 ? 0 ? 5 : 6 : 7", "6"},
        {"1 ? 2 : 3 + 4", "2"},
        {"max (1, 0 ? 9 : 2)", "2"},
        {"1. + .5 + 007 + 1E2 + 25e-2 + 1.e+1", "118.75"},
        {"true + true + false", "2"},
        {"1 / 0", "∞"},
        {"0 / 0 == 0 / 0", "0"},
    });
}

TEST_CASE("Texts and lists are values", "[expressions]") {
    ExpressionBench(GivenTexts{{"order", {"2"}}, {"android", {"3"}}, {"trueish", {"5"}}})
        .check({
            {"order * android * trueish", "30"},
            {"'layer{n - 1}.{n > 1 ? \"q\" : \"k\"}'", "layer3.q"},
            {"\"it's } a \\\"", "it's } a \\"},
            {"'{list(1, 2)} × −'", "1,2 × −"},
            {"''", ""},
            {"'4' == '{n}'", "1"},
            {"'4' == 4", "0"},
            {"list(4) != 4", "1"},
            {"list(1, 2) == add(list(0, 1), 1)", "1"},
            {"'' and list(0) ? list(1, 2) : 'no'", "1,2"},
            {"list('off' > 9, 'off' <= 9)", "1,0"},
            {"with('width={3 * n}', width + size(list(1, 2))) + width", "20"},
            {"2^900 > 2^899", "1"},
        });
}

TEST_CASE("Only the branch that is taken calls its functions", "[expressions]") {
    const ExpressionBench bench;
    CHECK(bench.outcome("n > 1 ? 7 : at(list(1), n)") == "7");
    CHECK_THAT(bench.outcome("n > 1 or at(list(1), n)"), Catch::StartsWith("The place is 4"));
    CHECK_THAT(bench.outcome("n > 1 ? 7 : widht"), Catch::Contains("Did you mean \"width\"?"));
    CHECK_THAT(bench.outcome("n > 1 ? 7 : sqr(2)"), Catch::Contains("Did you mean \"sqrt\"?"));
}

TEST_CASE("The draws in a text come before the others, even in a branch that is not taken", "[expressions]") {
    const std::string draw = "between(1, 1e6)";
    const auto drawn = [](const std::string& given) {
        return ExpressionBench(GivenTexts{{"g", {given}}}).outcome("g");
    };
    const std::string first = drawn(draw);
    const std::string second = drawn(fmt::format("at(list({0}, {0}), 1)", draw));
    REQUIRE(first != second);
    CHECK(drawn(fmt::format("1 ? {0} : '{{{0}}}'", draw)) == second);
    CHECK(drawn(fmt::format("{0} ? '{{{0}}}' : 0", draw)) == first);
    CHECK(drawn(fmt::format("0 ? {0} : {0}", draw)) == first);
    CHECK(drawn(fmt::format("(0 and {0}) + {0}", draw)) == second);
}

TEST_CASE("By hand, each product or quotient is rounded before the next step", "[expressions]") {
    const ExpressionBench bench(GivenTexts{{"third", {"1 / 3"}}});
    const auto by_hand = [&](const HandRounding& rounding, std::string_view expression) {
        return evaluate_expression(bench.scope.by_hand(rounding), expression).number();
    };
    CHECK(by_hand({.decimals = 2, .products = true}, "0.25 * 0.5 + 0.25 × 0.5") == 0.26);
    CHECK(by_hand({.decimals = 2, .products = true}, "-1.005 * 1") == -1.01);
    CHECK(by_hand({.decimals = 2, .products = true}, "1 / 3 * 3") == 1);
    CHECK(by_hand({.decimals = 2, .quotients = true}, "with('', 1 / 3) * 3") == Approx(0.99));
    CHECK(by_hand({.decimals = 2, .quotients = true}, "third * 3") == 1);
}

TEST_CASE("An error names its cause and its column", "[expressions]") {
    const ExpressionBench bench;
    const std::vector<std::tuple<std::string, std::string, int>> rows{
        {"1 +", "A value is missing at the end", 4},
        {"2 × × 3", "A value is missing before \"×\"", 5},
        {"--1", "A value is missing before \"-\"", 2},
        {"max(1, )", "A value is missing before \")\"", 8},
        {"1 + and", "A value is missing before \"and\"", 5},
        {"2 n", "An operator is missing before \"n\"", 3},
        {"max(1 2)", "A comma or an operator is missing", 7},
        {"shape(attn.q)", "Text goes in quotes", 11},
        {"the cat", "Text goes in quotes", 5},
        {"2 * (3 + (4)", "A bracket is not closed", 5},
        {"(1))", "never opened", 4},
        {"(1, 2)", "list(a, b)", 3},
        {"max(n ? 1, 2)", "A ? needs its :", 7},
        {"1 : 2", "A : needs its ?", 3},
        {"n = 4", "Write ==", 3},
        {"2 ** 3", "write ^", 4},
        {"n % 2", "mod(a, b)", 3},
        {"2 ± 1", "\"±\" has no meaning", 3},
        {"id(“a”)", "curly quotes", 4},
        {"id('a)", "A quote is not closed", 4},
        {"'a{{n}}'", "single braces", 3},
        {"'a{n' == '}'", "single braces", 3},
        {"'a{n +}'", "A value is missing", 7},
        {"1 + 1e999", "too large", 5},
        {"2 * widht", "Did you mean \"width\"?", 5},
        {"with('', 'a{widht}')", "Did you mean \"width\"?", 13},
        {"1 + sqr(4)", "Did you mean \"sqrt\"?", 5},
        {"1 + abs()", "abs has 0 arguments here. Write abs(x).", 5},
        {"with('loops=2')", "Write with(settings, expression).", 1},
        {"1 + abs('a')", "the value is the text \"a\"", 5},
        {"list(1, 2) + 1", "Arithmetic takes numbers", 12},
        {"list(1, 2) > 0", "> compares numbers", 12},
        {"'a' < 'b'", "< compares numbers", 5},
        {"abs(0 / 0)", "not a number", 7},
    };
    for (const auto& [expression, cause, column] : rows) {
        CHECK_THAT(bench.outcome(" " + expression + " "),
                   Catch::Contains(cause) && Catch::EndsWith(fmt::format("column {} of \"{}\".", column, expression)));
    }
    bench.check({{" ", "The expression is empty."},
                 {"1 +\n  2 2 +\n  3", "An operator is missing before \"2\". See column 3 of \"2 2 +\"."}});
    CHECK(ExpressionBench(GivenTexts{{"g", {"1 +", "a.md", 7}}}).outcome("2 * g") ==
          "a.md, line 7: A value is missing at the end. See column 4 of \"1 +\".");
}

TEST_CASE("Deep and long expressions are worked out or refused, and never exhaust the stack", "[expressions]") {
    const ExpressionBench bench;
    CHECK(bench.outcome(times_over("(", 150) + "1" + times_over(")", 150)) == "1");
    CHECK(bench.outcome("1" + times_over("+1", 499)) == "500");
    CHECK_THAT(bench.outcome("1" + times_over("+1", 500)), Catch::Contains("1000 characters"));
    CHECK_THAT(bench.outcome(times_over("with('', 1) + ", 13) + "1"), Catch::Contains("12 times"));
    for (const std::string_view opening : {"(", "abs(", "2^", "2^-", "1?", "0?0:", "0||0&&0<0+0*-("})
        CHECK_THROWS_WITH(parse_expression(times_over(opening, 100'000)), Catch::Contains("150 deep"));

    // Each given is reached at the bottom of the deepest tree that the one above can hold.
    GivenTexts givens{{"g0", {"0"}}};
    for (int i = 1; i <= 60; ++i)
        givens[fmt::format("g{}", i)] = {fmt::format("with('', g{}){}", i - 1, times_over("+1", 490))};
    CHECK(ExpressionBench(givens).outcome("g60") == "29400");
}

TEST_CASE("A random tree, printed and read again, keeps its value", "[expressions]") {
    const ExpressionBench bench;
    Random random(1, "trees");
    for (int round = 0; round < 1500; ++round) {
        const PrintedTree tree = random_printed_tree(random, 1 + round % 4);
        INFO(tree.text);
        if (std::isnan(tree.value)) {
            CHECK_THAT(bench.outcome(tree.text), Catch::Contains("not a number"));
        } else {
            CHECK(evaluate_expression(bench.scope, tree.text).number() == tree.value);
        }
    }
}
