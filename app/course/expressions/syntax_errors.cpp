#include "app/course/expressions/syntax_errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/course/expressions/syntax.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_name_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The word, number or sign that `rest` begins with.
std::string_view leading_token(std::string_view rest) {
    for (const std::string_view sign : {"==", "!=", "<=", ">=", "&&", "||"}) {
        if (rest.starts_with(sign)) return rest.substr(0, sign.size());
    }
    std::size_t length = std::ranges::find_if_not(rest, is_name_letter) - rest.begin();
    if (length == 0 && !rest.empty()) next_character(rest, length);
    return rest.substr(0, length);
}

bool ends_in_name(std::string_view text) {
    const auto first = std::find_if_not(text.rbegin(), text.rend(), is_name_letter).base();
    return first != text.end() && std::isdigit(static_cast<unsigned char>(*first)) == 0;
}

/// What to say of a token that is right nowhere; empty for any other.
std::string foreign_sign_cause(std::string_view token) {
    if (token == "=") return "Write == to compare two values.";
    if (token.empty() || is_name_letter(token[0]) || (token.size() == 2 && std::ispunct(token[0] & 0xff) != 0))
        return "";
    std::size_t end = 0;
    const char32_t sign = next_character(token, end);
    const auto among = [sign](std::u32string_view signs) { return signs.find(sign) != std::u32string_view::npos; };
    if (among(U"+-−–*×/÷^<>?:,()\"'")) return "";
    if (among(U"“”„‘’‚«»")) return "An expression has curly quotes: use straight ones (\").";
    const std::string_view advice = among(U"%")     ? " For a remainder write mod(a, b)."
                                    : among(U"!")   ? " Write not(condition), or != to compare."
                                    : among(U"&|")  ? " Join conditions with \"and\" or \"or\"."
                                    : among(U"[]")  ? " Write list(a, b) for a list, and at(list, place) for an entry."
                                    : among(U"{}")  ? " Outside quotes, a name needs no braces."
                                    : among(U"≤≥≠") ? " Write <=, >= or !=."
                                    : sign >= 0x80  ? " Names use the letters a to z, digits and _."
                                                    : "";
    return fmt::format("\"{}\" has no meaning in an expression.{}", to_utf8(sign), advice);
}

}  // namespace

InputError syntax_error(std::string_view expression, std::string_view rest, std::string_view opening, Needed needed) {
    const std::string_view token = leading_token(rest);
    const std::string_view before = trimmed(expression.substr(0, rest.data() - expression.data()));
    const auto here = [&](std::string_view cause) { return error_at(expression, token, cause); };
    const auto at_opening = [&](std::string_view cause) { return error_at(expression, opening, cause); };

    if (needed == Needed::ClosingQuote) return at_opening("A quote is not closed.");
    if (needed == Needed::SingleBraces)
        return at_opening("Inside an expression's quotes, a value goes in single braces: \"loops={n}\".");
    // Two words in a row, or attn.q, are most likely text that lacks its quotes.
    const bool wordy =
        needed != Needed::Value && ends_in_name(before) && !token.empty() && (is_name_letter(token[0]) || token == ".");
    const std::string advice = wordy ? " Text goes in quotes, and a function's arguments in brackets." : "";
    if (const std::string cause = foreign_sign_cause(token); !cause.empty()) return here(cause + advice);

    if (needed == Needed::Value) {
        if (token.empty()) return here("A value is missing at the end.");
        if (token == "*" && before.ends_with('*')) return here("For a power write ^.");
        return here(fmt::format("A value is missing before \"{}\".", token));
    }
    if (needed == Needed::Colon && (token.empty() || token == ")" || token == ","))
        return at_opening("A ? needs its :, as in condition ? a : b.");
    if (token.empty()) return at_opening("A bracket is not closed.");
    if (token == ")") return here("A bracket is closed that was never opened.");
    if (token == ",") return here("A comma stands outside any function. For a list write list(a, b).");
    if (token == ":") return here("A : needs its ?, as in condition ? a : b.");
    return here(fmt::format("{} is missing before {}.{}",
                            needed == Needed::NextArgument ? "A comma or an operator" : "An operator",
                            token == "\"" || token == "'" ? "the quote" : fmt::format("\"{}\"", token), advice));
}

}  // namespace blockscope
