#include "app/course/expressions/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "app/course/expressions/syntax.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_with(const Syntax& node) {
    return node.kind == Syntax::Kind::Call && node.token == "with";
}

Index count_withs(const Syntax& node) {
    Index count = is_with(node) ? 1 : 0;
    for (const Syntax& operand : node.operands) count += count_withs(operand);
    return count;
}

/// Without those that get an ExpressionRun of their own: the values in a text, and what with() takes to another scene.
std::span<const Syntax> own_operands(const Syntax& node) {
    if (node.kind == Syntax::Kind::Text) return {};
    return std::span(node.operands).first(is_with(node) && !node.operands.empty() ? 1 : node.operands.size());
}

bool counts_as_true(const LessonValue& value) {
    return value.kind != LessonValue::Kind::Number || value.number() != 0;
}

/// Evaluates one tree in one scope. It walks the tree with a stack of its own, because givens and with() already
/// nest these runs hundreds deep.
///
/// The order decides which random draw goes where, and so is part of the language: first every name and text from
/// left to right, even in a branch that is not taken, and then the calls and operators.
class ExpressionRun {
public:
    ExpressionRun(const LessonScope& scope, std::string_view expression, const Syntax& root)
        : scope_(scope), expression_(expression), root_(root) {}

    LessonValue value() {
        look_up_names_and_texts();
        std::vector<Pending> stack{{&root_}};
        while (true) {
            if (const Syntax* operand = stack.back().next_operand()) {
                stack.push_back({operand});
                continue;
            }
            LessonValue result = value_of(*stack.back().node, stack.back().values);
            stack.pop_back();
            if (stack.empty()) {
                refuse_nan(root_, result);
                return result;
            }
            stack.back().values.push_back(std::move(result));
        }
    }

private:
    /// A node, and the values of its operands so far.
    struct Pending {
        const Syntax* node = nullptr;
        std::vector<LessonValue> values;

        const Syntax* next_operand() const {
            const std::span<const Syntax> operands = own_operands(*node);
            if (node->kind == Syntax::Kind::Conditional && !values.empty())
                return values.size() == 1 ? &operands[counts_as_true(values[0]) ? 1 : 2] : nullptr;
            return values.size() < operands.size() ? &operands[values.size()] : nullptr;
        }
    };

    InputError error(const Syntax& node, std::string_view cause) const {
        return error_at(expression_, node.token, cause);
    }

    /// Runs `work`, and gives the node's column to any InputError.
    template <class Work>
    auto blame(const Syntax& node, const Work& work) const {
        try {
            return work();
        } catch (const InputError& problem) {
            throw error(node, problem.what());
        }
    }

    void refuse_nan(const Syntax& node, const LessonValue& value) const {
        if (value.kind == LessonValue::Kind::Number && std::isnan(value.number()))
            throw error(node, "The result is not a number: look for 0/0 or the root of a negative.");
    }

    void look_up_names_and_texts() {
        for (std::vector<const Syntax*> left{&root_}; !left.empty();) {
            const Syntax& node = *left.back();
            left.pop_back();
            if (node.kind == Syntax::Kind::Name && !names_.contains(node.token)) names_[node.token] = variable(node);
            if (node.kind == Syntax::Kind::Text) texts_[&node] = filled_text(node);
            if (node.kind == Syntax::Kind::Call) function_called(node);
            const std::span<const Syntax> operands = own_operands(node);
            for (std::size_t i = operands.size(); i > 0; --i) left.push_back(&operands[i - 1]);
        }
    }

    LessonValue variable(const Syntax& node) const {
        const std::string name(node.token);
        // A fault in a given is reported at that given.
        if (scope_.is_given(name)) return scope_.variable(name);
        return blame(node, [&] { return scope_.variable(name); });
    }

    std::string filled_text(const Syntax& node) const {
        std::string text;
        for (const Syntax& piece : node.operands) {
            if (piece.kind == Syntax::Kind::Words) {
                text += piece.token;
                continue;
            }
            text += format_lesson_value(ExpressionRun(scope_, expression_, piece).value(), "plain");
            // Givens that each repeat the one before would otherwise double it without end.
            if (std::ssize(text) > limits::text_file_bytes)
                throw error(node, fmt::format("A text may have {}.", counted(limits::text_file_bytes, "byte")));
        }
        return text;
    }

    const LessonFunction& function_called(const Syntax& node) const {
        const std::vector<LessonFunction>& all = lesson_functions();
        if (const auto found = std::ranges::find(all, node.token, &LessonFunction::name); found != all.end())
            return *found;
        std::vector<std::string> known;
        for (const LessonFunction& function : all) known.emplace_back(function.name());
        throw error(node, fmt::format("There is no function \"{}\".{}", node.token, did_you_mean(node.token, known)));
    }

    LessonValue call(const Syntax& node, LessonValues arguments) const {
        const LessonFunction& function = function_called(node);
        if (!function.takes(std::ssize(node.operands))) {
            throw error(node, fmt::format("{} has {} here. Write {}.", node.token,
                                          counted(std::ssize(node.operands), "argument"), function.signature));
        }
        for (std::size_t i = 0; i < arguments.size(); ++i) refuse_nan(node.operands[i], arguments[i]);
        if (!is_with(node)) return blame(node, [&] { return function.call(scope_, arguments); });
        const LessonScope there = blame(node, [&] { return scope_.with(parse_changes(arguments[0].text())); });
        return ExpressionRun(there, expression_, node.operands[1]).value();
    }

    double arithmetic(const Syntax& node, LessonValues values) const {
        if (std::ranges::any_of(values, [](const LessonValue& each) { return each.kind != LessonValue::Kind::Number; }))
            throw error(node, "Arithmetic takes numbers, not text or lists. For lists use add, scale, dot or at.");
        const double a = values[0].number();
        if (values.size() == 1) return node.kind == Syntax::Kind::Negative ? -a : a;
        const double result = apply_operator(node.kind, a, values[1].number());
        const HandRounding& steps = scope_.steps();
        const bool rounds = (node.kind == Syntax::Kind::Multiply && steps.products) ||
                            (node.kind == Syntax::Kind::Divide && steps.quotients);
        return rounds ? steps.rounded_away_from_zero(result) : result;
    }

    double ordering(const Syntax& node, const LessonValue& a, const LessonValue& b) const {
        const auto rank = [&](const LessonValue& side, const LessonValue& other) {
            if (side.kind == LessonValue::Kind::Number) return side.number();
            // Some settings hold a number or a word, and a condition on one must have a value for both.
            if (side.kind == LessonValue::Kind::Text && other.kind == LessonValue::Kind::Number)
                return std::numeric_limits<double>::max();
            throw error(node,
                        fmt::format("{} compares numbers. For lists use min, max or at, and for text ==.", node.token));
        };
        return apply_operator(node.kind, rank(a, b), rank(b, a));
    }

    LessonValue value_of(const Syntax& node, LessonValues values) const {
        using enum Syntax::Kind;
        switch (node.kind) {
            case Number: return LessonValue::of(node.number);
            case Name: return names_.at(node.token);
            case Text: return LessonValue::of(texts_.at(&node));
            case Call: return call(node, values);
            case Conditional: return values[1];
            case Equal: return LessonValue::of(values[0] == values[1]);
            case NotEqual: return LessonValue::of(values[0] != values[1]);
            case And: return LessonValue::of(counts_as_true(values[0]) && counts_as_true(values[1]));
            case Or: return LessonValue::of(counts_as_true(values[0]) || counts_as_true(values[1]));
            case Less:
            case LessOrEqual:
            case Greater:
            case GreaterOrEqual: return LessonValue::of(ordering(node, values[0], values[1]));
            default: return LessonValue::of(arithmetic(node, values));
        }
    }

    const LessonScope& scope_;
    std::string_view expression_;
    const Syntax& root_;
    std::map<std::string_view, LessonValue> names_;
    std::map<const Syntax*, std::string> texts_;
};

}  // namespace

bool LessonFunction::takes(Index arguments) const {
    const bool any_more = signature.find("…") != std::string_view::npos;
    const Index max = std::ranges::count(signature, ',') + 1;
    const Index min = max - std::ranges::count(signature, '[') - (any_more ? 1 : 0);
    return arguments >= min && (arguments <= max || any_more);
}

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
    const Syntax tree = parse_expression(expression);
    // Each with() evaluates an expression within this one, and so does each given that it names: the depths multiply.
    constexpr Index max_withs = 12;
    if (count_withs(tree) > max_withs) {
        throw InputError(
            fmt::format("An expression may use with() {} times. Move parts of it under [given].", max_withs));
    }
    return ExpressionRun(scope, expression, tree).value();
}

}  // namespace blockscope
