#include "app/course/answers/typed_sum.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/course/answers/number_words.h"
#include "app/course/answers/numeral.h"
#include "app/course/answers/typed_text.h"
#include "app/course/answers/unit_words.h"
#include "app/course/expressions/syntax.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

using SumPieces = std::vector<SumPiece>;

/// Whether the pieces from `at` fit the pattern: "#" is any numeral, and other characters are themselves.
bool fits_pattern(const SumPieces& pieces, std::size_t at, std::string_view pattern) {
    return at + pattern.size() <= pieces.size() && std::all_of(pattern.begin(), pattern.end(), [&](char wanted) {
               const SumPiece& piece = pieces[at++];
               return wanted == '#' ? piece.kind == SumPiece::Kind::Numeral : piece.text == std::string(1, wanted);
           });
}

/// "3.28 × 10^10" is a number given to three digits, not arithmetic.
void join_power_of_ten(SumPieces& pieces) {
    const std::size_t at = fits_pattern(pieces, 0, "-") ? 1 : 0;
    for (const std::string_view pattern : {"#*#^#", "#*#^+#", "#*#^-#", "#*#^(#)", "#*#^(-#)"}) {
        if (!fits_pattern(pieces, at, pattern) || pieces[at + 2].text != "10") continue;
        const auto end = pieces.begin() + static_cast<Index>(at + pattern.size());
        const std::string power = pieces[at + pattern.rfind('#')].text;
        const bool alone = std::all_of(end, pieces.end(), [](auto& rest) { return rest.kind == SumPiece::Kind::Word; });
        if (!alone || !parse_integer(power) || pieces[at].text.find('e') != std::string::npos) return;
        pieces[at].text += (pattern.find('-') == std::string_view::npos ? "e" : "e-") + power;
        pieces.erase(pieces.begin() + static_cast<Index>(at) + 1, end);
        return;
    }
}

/// "1 1/2" becomes "(1 + 1/2)".
void bracket_mixed_fractions(SumPieces& pieces) {
    for (Index at = 0; at < std::ssize(pieces); ++at) {
        if (!fits_pattern(pieces, at, "##/#")) continue;
        pieces.insert(pieces.begin() + at + 4, {SumPiece::Kind::Mark, ")"});
        pieces.insert(pieces.begin() + at + 1, {SumPiece::Kind::Mark, "+"});
        pieces.insert(pieces.begin() + at, {SumPiece::Kind::Mark, "("});
    }
}

/// The formula holds only what work_out_sum() wrote: numbers, + - * / ^, brackets, e and the functions' names.
double value_of_sum(const Syntax& node) {
    if (node.kind == Syntax::Kind::Number) return node.number;
    if (node.token == "e" && node.kind == Syntax::Kind::Name) return std::numbers::e;
    if (node.operands.empty()) throw InputError("A function lacks its number.");
    const double a = value_of_sum(node.operands[0]);
    if (node.operands.size() == 2) return apply_operator(node.kind, a, value_of_sum(node.operands[1]));
    if (node.kind == Syntax::Kind::Positive) return a;
    if (node.kind == Syntax::Kind::Negative) return -a;
    if (node.token == "sqrt") return std::sqrt(a);
    if (node.token == "exp") return std::exp(a);
    if (node.token == "ln") return std::log(a);
    if (node.token == "log2") return std::log2(a);
    if (node.token == "log10") return std::log10(a);
    throw InputError("Two functions' names have run together.");
}

double evaluate_sum(const std::string& formula) {
    try {
        return value_of_sum(parse_expression(formula));
    } catch (const InputError&) {
        // The formula is not what was typed, so a column in it would mislead.
        throw InputError("That arithmetic is incomplete. Check its brackets, and that each sign has its numbers.");
    }
}

}  // namespace

bool is_sum_function(std::string_view word) {
    return is_among(word, {"sqrt", "exp", "ln", "log2", "log10"});
}

std::string without_library_names(std::string_view plain) {
    std::string text(plain);
    for (const std::string library : {"math.", "numpy.", "np.", "torch."}) {
        for (const std::string name : {"sqrt(", "exp(", "log2(", "log10(", "tensor(", "e"})
            text = with_replaced(std::move(text), fmt::format("{}{}", library, name), fmt::format(" {}", name));
        // Python's log is the natural one. With no library, "log" could have any base.
        text = with_replaced(std::move(text), fmt::format("{}log(", library), " ln(");
    }
    return with_replaced(std::move(text), "tensor(", "(");
}

std::vector<SumPiece> sum_pieces(std::string_view plain) {
    if (plain.starts_with("+-") || plain.starts_with("-+")) throw InputError("That has two signs. Type one.");
    std::string text = with_replaced(without_library_names(plain), "**", "^");
    std::replace(text.begin(), text.end(), '[', '(');
    std::replace(text.begin(), text.end(), ']', ')');
    SumPieces pieces;
    for (std::string_view rest = trimmed(text); !rest.empty();) {
        if (const std::optional<SpeltNumber> spelt = spelt_number(rest)) {
            pieces.push_back({SumPiece::Kind::Numeral, spelt->numeral});
            rest = trimmed(rest.substr(spelt->length));
            continue;
        }
        SumPiece piece{SumPiece::Kind::Numeral};
        std::size_t length = numeral_length(rest);
        if (length == 0) {
            while (length < rest.size() && is_word_byte(rest[length])) ++length;
            if (rest.starts_with("log2") || rest.starts_with("log10")) length = rest[3] == '2' ? 4 : 5;
            piece.kind = length > 0 || rest[0] == '%' ? SumPiece::Kind::Word : SumPiece::Kind::Mark;
            length = std::max<std::size_t>(length, 1);
        }
        piece.text = rest.substr(0, length);
        rest = trimmed(rest.substr(length));

        if (is_among(piece.text, {"x", "times"})) piece = {SumPiece::Kind::Mark, "*"};
        if (is_among(piece.text, {"minus", "negative"})) piece = {SumPiece::Kind::Mark, "-"};
        if (piece.text == "plus") piece = {SumPiece::Kind::Mark, "+"};
        if (piece.kind == SumPiece::Kind::Mark && !is_among(piece.text, {"+", "-", "*", "/", "^", "(", ")"})) {
            throw InputError(fmt::format("{} has no meaning here. Type one number, or arithmetic with + − × / and ^.",
                                         quoted_answer(piece.text)));
        }
        pieces.push_back(std::move(piece));
    }
    join_power_of_ten(pieces);
    bracket_mixed_fractions(pieces);
    return pieces;
}

std::optional<SumResult> work_out_sum(const std::vector<SumPiece>& pieces, char decimal_mark) {
    std::string formula;
    std::vector<Numeral> numerals;
    bool arithmetic = false;
    bool after_value = false;
    Index depth = 0;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        const std::string& text = pieces[at].text;
        if (pieces[at].kind == SumPiece::Kind::Numeral) {
            if (after_value) throw InputError("That is more than one number. Type one, or put a sign between them.");
            std::optional<Numeral> numeral = numeral_with_mark(text, decimal_mark);
            if (!numeral) return std::nullopt;
            const bool bare_argument = at > 0 && is_sum_function(pieces[at - 1].text);
            if (const auto factor = at + 1 < pieces.size() ? multiplier_named(pieces[at + 1].text) : std::nullopt) {
                numeral = {numeral->value * *factor, numeral->step * *factor};
                ++at;
            }
            numerals.push_back(*numeral);
            formula += bare_argument ? fmt::format("({})", numeral->value) : fmt::format("{}", numeral->value);
            after_value = true;
            continue;
        }
        if (pieces[at].kind == SumPiece::Kind::Word && !is_sum_function(text) && text != "e") {
            throw InputError(fmt::format("{} is not a number, or a unit that fits here.", quoted_answer(text)));
        }
        if (text == "e" && after_value) throw InputError("The power of ten is missing after \"e\".");
        if (after_value && (text == "(" || is_sum_function(text))) formula += " * ";
        depth += text == "(" ? 1 : text == ")" ? -1 : 0;
        if (depth > limits::nesting) throw InputError(fmt::format("Brackets may go {} deep at most.", limits::nesting));
        formula += after_value && is_among(text, {"+", "-", "*", "/"}) ? fmt::format(" {} ", text) : text;
        arithmetic = arithmetic || at > 0 || !is_among(text, {"+", "-"});
        after_value = text == ")" || text == "e";
    }
    if (numerals.empty() && !after_value) throw InputError("There is no number in that.");

    const SumResult result =
        arithmetic ? SumResult{evaluate_sum(formula), 0, with_replaced(formula, "*", "×")}
                   : SumResult{formula.starts_with('-') ? -numerals[0].value : numerals[0].value, numerals[0].step};
    if (!std::isfinite(result.value)) {
        throw InputError(
            "That has no value: it divides by zero, is too large, or takes an impossible root or logarithm.");
    }
    return result;
}

}  // namespace blockscope
