#include "app/course/expressions/expression.h"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_name_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Each with() evaluates an expression within this one, and so does each given that it names: the depths multiply.
void refuse_many_withs(std::string_view expression) {
    constexpr std::string_view word = "with";
    constexpr int max = 12;
    int count = 0;
    for (std::size_t at = expression.find(word); at != std::string_view::npos; at = expression.find(word, at + 1))
        count += trimmed(expression.substr(at + word.size())).starts_with('(') ? 1 : 0;
    if (count > max)
        throw InputError(fmt::format("An expression may use with() {} times. Move parts of it under [given].", max));
}

/// Takes a character that is not ASCII off `rest`, and gives the plain sign that it is printed for.
std::string take_printed_sign(std::string_view& rest) {
    std::size_t end = 0;
    const char32_t sign = next_character(rest, end);
    rest.remove_prefix(end);
    if (sign == U'−' || sign == U'–') return "-";
    if (sign == U'\u00a0') return " ";
    if (sign == U'×') return "*";
    if (sign == U'÷') return "/";
    if (std::u32string_view(U"“”„‘’‚«»").find(sign) != std::u32string_view::npos)
        throw InputError("An expression has curly quotes: use straight ones (\").");
    throw InputError(fmt::format("\"{}\" has no meaning in an expression. Names use the letters a to z, digits and _.",
                                 to_utf8(sign)));
}

/// muparser knows only numbers. Every other value is kept in a table and passes through it as a number far beyond any
/// real one. Equal values get the same number, so == and ?: work on them.
class ExpressionRun {
public:
    explicit ExpressionRun(const LessonScope& scope) : scope_(scope) {
        parser_.ClearFun();
        parser_.EnableOptimizer(false);
        const HandRounding& steps = scope.steps();
        if (steps.products) parser_.DefineOprt("#", rounding_product(steps.decimals), mu::prMUL_DIV);
        if (steps.quotients) parser_.DefineOprt("$", rounding_quotient(steps.decimals), mu::prMUL_DIV);
    }

    LessonValue evaluate(std::string_view expression) {
        try {
            parser_.SetExpr(translate(expression));
            const double result = parser_.Eval();
            if (parser_.GetNumResults() != 1)
                throw InputError("A comma stands outside any function. For a list write list(a, b).");
            return decode(result);
        } catch (const mu::ParserError& error) {
            const mu::EErrorCodes code = error.GetCode();
            throw InputError(
                fmt::format("\"{}\" cannot be read: {}.", trimmed(expression),
                            code == mu::ecMISSING_PARENS || code == mu::ecUNEXPECTED_PARENS ? "check its brackets"
                            : code == mu::ecMISSING_ELSE_CLAUSE                             ? "a ? needs its :"
                            : code == mu::ecTOO_FEW_PARAMS ? "a function has no arguments"
                                                           : "an operator or a value is missing or unknown"));
        }
    }

private:
    static constexpr double first_handle = 0x1p900;
    static constexpr double handle_step = 0x1p870;

    struct Binding {
        ExpressionRun* run;
        const LessonFunction* function;
    };

    double encode(const LessonValue& value) {
        if (value.kind == LessonValue::Kind::Number) return value.number();
        const auto index = std::find(table_.begin(), table_.end(), value) - table_.begin();
        if (index == std::ssize(table_)) table_.push_back(value);
        return first_handle + handle_step * static_cast<double>(index);
    }

    LessonValue decode(double number) const {
        if (std::isnan(number)) throw InputError("The result is not a number: look for 0/0 or the root of a negative.");
        if (std::abs(number) < 0x1p800 || std::isinf(number)) return LessonValue::of(number);
        const double index = (number - first_handle) / handle_step;
        if (index < 0 || index >= static_cast<double>(table_.size()) || index != std::floor(index))
            throw InputError("Arithmetic takes numbers, not text or lists. For lists use add, scale, dot or at.");
        return table_[static_cast<std::size_t>(index)];
    }

    static double call(void* bound, const double* numbers, int count) {
        const auto& [run, function] = *static_cast<Binding*>(bound);
        const std::string_view signature = function->signature;
        const bool any_more = signature.find("…") != std::string_view::npos;
        const auto max = std::count(signature.begin(), signature.end(), ',') + 1;
        const auto min = max - std::count(signature.begin(), signature.end(), '[') - (any_more ? 1 : 0);
        if (count < min || (count > max && !any_more))
            throw InputError(
                fmt::format("{} has {} here. Write {}.", function->name(), counted(count, "argument"), signature));
        std::vector<LessonValue> arguments;
        for (const double number : std::span(numbers, count)) arguments.push_back(run->decode(number));
        return run->encode(function->call(run->scope_, arguments));
    }

    std::string constant(const LessonValue& value) {
        std::string name = fmt::format("v{}", constants_.size());
        parser_.DefineVar(name, &constants_.emplace_back(encode(value)));
        return " " + name + " ";
    }

    void bind(const std::string& name) {
        std::vector<std::string> known;
        for (const LessonFunction& function : lesson_functions()) {
            if (function.name() == name)
                return parser_.DefineFunUserData(name, call, &bindings_.emplace_back(Binding{this, &function}), false);
            known.emplace_back(function.name());
        }
        throw InputError(fmt::format("There is no function \"{}\".{}", name, did_you_mean(name, known)));
    }

    /// Takes a quoted text off `rest`, with each {expression} in it replaced by its value.
    std::string take_text(std::string_view& rest) const {
        const std::size_t close = rest.find(rest[0], 1);
        if (close == std::string_view::npos) throw InputError("A quote is not closed.");
        std::string_view inside = rest.substr(1, close - 1);
        rest.remove_prefix(close + 1);
        std::string text;
        for (std::size_t open = inside.find('{'); open != std::string_view::npos; open = inside.find('{')) {
            const std::size_t end = inside.find('}', open);
            if (end == std::string_view::npos || inside[open + 1] == '{')
                throw InputError("Inside an expression's quotes, a value goes in single braces: \"loops={n}\".");
            text += inside.substr(0, open);
            text += format_lesson_value(evaluate_expression(scope_, inside.substr(open + 1, end - open - 1)), "plain");
            // Givens that each repeat the one before would otherwise double it without end.
            if (std::ssize(text) > limits::text_file_bytes)
                throw InputError(fmt::format("A text may have {}.", counted(limits::text_file_bytes, "byte")));
            inside.remove_prefix(end + 1);
        }
        return text.append(inside);
    }

    /// Takes one argument off `rest`, up to its comma or closing bracket.
    static std::string_view take_argument(std::string_view& rest) {
        int depth = 0;
        std::size_t end = 0;
        for (; end < rest.size() && (depth > 0 || (rest[end] != ',' && rest[end] != ')')); ++end) {
            if (rest[end] == '"' || rest[end] == '\'') end = std::min(rest.find(rest[end], end + 1), rest.size() - 1);
            depth += rest[end] == '(' ? 1 : rest[end] == ')' ? -1 : 0;
        }
        const std::string_view argument = rest.substr(0, end);
        rest.remove_prefix(end);
        return argument;
    }

    std::string take_name(std::string_view& rest) {
        const std::string name(rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_name_letter));
        rest = trimmed(rest.substr(name.size()));
        if (name == "and" || name == "or") return name == "and" ? " && " : " || ";
        if (name == "true" || name == "false") return name == "true" ? " 1 " : " 0 ";
        if (!rest.starts_with('(')) return constant(scope_.variable(name));
        bind(name);
        if (name != "with") return " " + name;

        // Its second argument is evaluated in the other scene, so it is handed over unread.
        rest.remove_prefix(1);
        const std::string settings = translate(take_argument(rest));
        if (!rest.starts_with(',')) throw InputError("Write with(\"key=value\", expression).");
        rest.remove_prefix(1);
        return " with(" + settings + "," + constant(LessonValue::of(std::string(take_argument(rest))));
    }

    std::string translate(std::string_view rest) {
        std::string plain;
        while (!rest.empty()) {
            const char letter = rest[0];
            std::size_t length = 1;
            if (letter == '"' || letter == '\'') {
                plain += constant(LessonValue::of(take_text(rest)));
                continue;
            }
            if (static_cast<unsigned char>(letter) >= 0x80) {
                plain += take_printed_sign(rest);
                continue;
            }
            if (std::isdigit(static_cast<unsigned char>(letter)) != 0) {
                while (length < rest.size() && (is_name_letter(rest[length]) || rest[length] == '.')) ++length;
            } else if (is_name_letter(letter)) {
                plain += take_name(rest);
                continue;
            } else if (rest.substr(1).starts_with('=') &&
                       std::string_view("=<>!").find(letter) != std::string_view::npos) {
                length = 2;
            } else if (letter == '=') {
                throw InputError("Write == to compare two values.");
            }
            plain += letter == '\n' ? " " : rest.substr(0, length);
            rest.remove_prefix(length);
        }
        if (scope_.steps().products) std::ranges::replace(plain, '*', '#');
        if (scope_.steps().quotients) std::ranges::replace(plain, '/', '$');
        return plain;
    }

    const LessonScope& scope_;
    mu::Parser parser_;
    std::vector<LessonValue> table_;
    // The parser keeps pointers into these.
    std::deque<double> constants_;
    std::deque<Binding> bindings_;
};

}  // namespace

const std::vector<LessonFunction>& lesson_functions() {
    static const std::vector<LessonFunction> all = [] {
        std::vector<LessonFunction> functions;
        for (const auto part : {number_functions, tensor_functions, model_functions}) {
            for (const LessonFunction& function : part()) functions.push_back(function);
        }
        return functions;
    }();
    return all;
}

LessonValue evaluate_expression(const LessonScope& scope, std::string_view expression) {
    constexpr std::size_t longest = 1000;
    if (expression.size() > longest)
        throw InputError(fmt::format("An expression may have {} characters. Move parts of it under [given].", longest));
    refuse_many_withs(expression);
    return ExpressionRun(scope).evaluate(expression);
}

}  // namespace blockscope
