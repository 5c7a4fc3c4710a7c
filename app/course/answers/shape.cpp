#include "app/course/answers/shape.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/course/answers/lead_in.h"
#include "app/course/answers/number.h"
#include "app/course/answers/number_words.h"
#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

[[noreturn]] void refuse_shape(std::string_view cause) {
    throw InputError(fmt::format("{} Type the sizes as whole numbers, in order, such as 5 × 7.", cause));
}

/// "Shape", "the matrix is", "q.shape =", "torch.size", "r^".
bool is_shape_lead_in(std::string_view text, const Asked& asked) {
    std::vector<AnswerToken> tokens = answer_tokens(with_replaced(std::string(text), "r^", ""));
    std::erase_if(tokens, [](const AnswerToken& token) {
        return is_among(token.text, {"torch", "np", "zeros", "tensor", "matrix", "array", "dimensions", "dims",
                                     "embedding", "embeddings", "∈", "in", "is", "has", "a", "an", "=", ":"});
    });
    while (!tokens.empty() && tokens[0].text == ".") tokens.erase(tokens.begin());
    // The "t" of "t × 6" is a size, and no name.
    if (tokens.size() > 1 && is_among(tokens.back().text, {"x", "*", "by", "times", ",", ";"})) return false;
    const std::string name = tokens_text(tokens);
    // "D = 4 × 6" may say that the first size is the width.
    return name.empty() || (names_the_answer(name, asked) && !is_among(name, {"c", "d"}));
}

/// "4 × 6" from "the shape is a 4 × 6 matrix".
std::string without_shape_words(std::string_view plain, const Asked& asked) {
    std::string_view text = without_hedge(plain);
    for (const std::string_view ending : {"matrix", "tensor", "array", "table", "grid", "shape"}) {
        if (text.ends_with(ending)) text = trimmed(text.substr(0, text.size() - ending.size()));
    }
    const std::size_t first = std::min(text.find_first_of("0123456789([{<"), text.size());
    const std::string_view start = text.substr(0, first);
    // The "t" of "t = 4, d = 6" is a label, and stays. The "q" of "q = 4 × 6" is not.
    const bool labels_size = first < text.size() && is_ascii_digit(text[first]) &&
                             std::any_of(text.begin() + static_cast<Index>(first), text.end(),
                                         [](char letter) { return letter == '=' || letter == ':'; });
    if (!labels_size && is_shape_lead_in(start, asked)) return std::string(text.substr(first));
    const std::size_t sign = start.find_first_of("=:");
    const bool two_leads = sign != std::string_view::npos && !trimmed(start.substr(sign + 1)).empty();
    return std::string(two_leads && is_shape_lead_in(start.substr(0, sign), asked) ? trimmed(text.substr(sign + 1))
                                                                                   : text);
}

/// "4, 6" from "([4, 6])".
std::string without_shape_brackets(std::string text) {
    text = with_replaced(std::move(text), "][", ", ");
    for (;;) {
        if (text.find_first_of("([{<") != 0 || text.find_last_of(")]}>") != text.size() - 1) return text;
        const std::string inner(trimmed(std::string_view(text).substr(1, text.size() - 2)));
        // The first bracket of "(2+2) x (3+3)" closes early.
        if (inner.find_first_of(")]}>") < inner.find_first_of("([{<")) return text;
        text = inner;
    }
}

/// The marks between sizes are the first of these that was typed, which leaves the later ones to arithmetic and
/// thousands.
enum class SizeDivider { SpacedComma, Times, Comma, Space };

SizeDivider divider_of(const std::vector<AnswerToken>& tokens) {
    SizeDivider divider = SizeDivider::Space;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        const std::string& text = tokens[at].text;
        if (is_among(text, {";", "and"}) || (text == "," && tokens[at + 1].after_space))
            return SizeDivider::SpacedComma;
        if (is_among(text, {"x", "*", "by", "times"})) divider = SizeDivider::Times;
        if (text == "," && divider == SizeDivider::Space) divider = SizeDivider::Comma;
    }
    return divider;
}

using SizeTokens = std::vector<AnswerToken>;

bool is_label_word(const AnswerToken& token) {
    return token.is_word() && !is_number_word(token.text) &&
           !is_among(token.text, {"x", "by", "times", "plus", "minus"});
}

/// Each size's tokens, with the words that name its axis.
std::vector<SizeTokens> size_parts(const SizeTokens& tokens) {
    const SizeDivider divider = divider_of(tokens);
    const bool labels_lead = !tokens.empty() && is_label_word(tokens[0]);
    std::vector<SizeTokens> parts(1);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const AnswerToken& token = tokens[at];
        const bool last = at + 1 == tokens.size();
        const bool times = is_among(token.text, {"x", "*", "by", "times"});
        if (divider == SizeDivider::SpacedComma && token.text == "," && !last && !tokens[at + 1].after_space &&
            tokens[at + 1].is_digits() && tokens[at + 1].text.size() == 3) {
            refuse_shape("A comma could part two sizes or group thousands.");
        }
        if (divider == SizeDivider::Times ? times : is_among(token.text, {",", ";", "and"})) {
            if ((!last || times) && !(token.text == "and" && parts.back().empty())) parts.emplace_back();
            continue;
        }
        const bool has_size = std::ranges::any_of(
            parts.back(), [](const AnswerToken& own) { return own.is_digits() || is_number_word(own.text); });
        const bool starts_next = !is_label_word(token) || labels_lead;
        if (divider == SizeDivider::Space && token.after_space && has_size && starts_next) parts.emplace_back();
        parts.back().push_back(token);
    }
    return parts;
}

/// "4 rows", "rows = 4" and "4 (rows)".
LabelledSize labelled_size(const SizeTokens& tokens) {
    // "4 rows of 6 columns", "4 rows, each 6 wide"
    const auto is_filler = [](const AnswerToken& token) { return is_among(token.text, {"of", "with", "each"}); };
    LabelledSize labelled;
    std::size_t first = 0;
    while (first < tokens.size() && (is_label_word(tokens[first]) || tokens[first].text == "_")) ++first;
    if (first > 0 && first < tokens.size() && is_among(tokens[first].text, {"=", ":"})) ++first;
    std::size_t end = tokens.size();
    const bool bracketed = end > first + 2 && tokens[end - 1].text == ")" && is_label_word(tokens[end - 2]);
    end -= bracketed ? 1 : 0;
    while (end > first && (is_label_word(tokens[end - 1]) || tokens[end - 1].text == "_")) --end;
    // "2d" is algebra, and "8k" is 8,000 or 8,192.
    if (end + 1 == tokens.size() && tokens[end].text.size() == 1 &&
        (!tokens[end].after_space || tokens[end].text == "k"))
        refuse_shape(fmt::format("{} has no meaning here.", quoted_answer(tokens[end].text)));
    end -= bracketed && end > first && tokens[end - 1].text == "(" ? 1 : 0;

    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if ((at < first || at >= end) && tokens[at].is_word() && !is_filler(tokens[at]))
            labelled.label.push_back(tokens[at].text);
    }
    const std::string text = tokens_text(std::span(tokens).subspan(first, end - first));
    if (text.empty()) refuse_shape("A size is missing.");
    const double size = read_number(text, {.integer = true}).value.value_or(TypedNumber{-1}).value;
    const bool stray = labelled.label.empty() && std::ranges::any_of(tokens, is_filler);
    if (size < 0 || size > 1e15 || size != std::floor(size) || stray)
        refuse_shape(fmt::format("{} is not a size.", quoted_answer(stray ? tokens_text(tokens) : text)));
    labelled.size = static_cast<Index>(size);
    return labelled;
}

}  // namespace

Reading<std::vector<Index>> read_shape(std::string_view typed, const std::vector<AxisNames>& axes, const Asked& asked) {
    return reading_or_problem([&]() -> Reading<std::vector<Index>> {
        const std::string text = without_shape_brackets(without_shape_words(plain_answer(typed), asked));
        std::vector<LabelledSize> labelled;
        for (const SizeTokens& part : size_parts(answer_tokens(text))) labelled.push_back(labelled_size(part));
        const std::vector<Index> sizes = sizes_in_axis_order(labelled, axes);
        return {sizes, shape_answer_text(sizes)};
    });
}

std::string shape_answer_text(const std::vector<Index>& sizes) {
    std::vector<std::string> pieces;
    for (const Index size : sizes) pieces.push_back(std::to_string(size));
    return joined(pieces, " × ");
}

}  // namespace blockscope
