#include "app/course/answers/typed_text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string ascii_look_alike(char32_t character) {
    struct LookAlikes {
        std::u32string_view characters;
        std::string_view ascii;
    };
    constexpr std::array<LookAlikes, 12> table{{{U"‐‑‒–—―−﹘﹣〜", "-"},
                                                {U"×·⋅∙•∗✕✖⨯", "*"},
                                                {U"÷⁄∕", "/"},
                                                {U"‘’ʼ′٬", "'"},
                                                {U"“”„«»", "\""},
                                                {U"≈≃≅∼", "~"},
                                                {U"→⇒⟶➔", ">"},
                                                {U"、،", ","},
                                                {U"。٫", "."},
                                                {U"√", " sqrt"},
                                                {U"⟨〈", "("},
                                                {U"⟩〉", ")"}}};
    for (const LookAlikes& row : table) {
        if (row.characters.find(character) != std::u32string_view::npos) return std::string(row.ascii);
    }
    // The zeros of Arabic, Persian, Devanagari and Bengali.
    for (const char32_t zero : {U'\u0660', U'\u06F0', U'\u0966', U'\u09E6'}) {
        if (character >= zero && character < zero + 10) return std::to_string(character - zero);
    }
    const bool blank = character <= ' ' || character == 0x7F || character == 0x2028 || character == 0x2029;
    return blank ? " " : to_utf8(character);
}

/// Unicode's own folding would run "2³" together as "23", and "1½" as "11/2".
std::string with_raised_digits_apart(std::string_view text) {
    constexpr std::u32string_view raised = U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
    std::string apart;
    bool was_raised = false;
    for (std::size_t at = 0; at < text.size();) {
        const char32_t character = next_character(text, at);
        const bool is_raised = raised.find(character) != std::u32string_view::npos;
        const bool is_fraction = (character >= U'¼' && character <= U'¾') || (character >= U'⅐' && character <= U'⅞');
        if (is_raised && !was_raised) apart += '^';
        if (is_fraction) apart += ' ';
        apart += character == 0 ? " " : to_utf8(character);
        was_raised = is_raised;
    }
    return apart;
}

/// A Cyrillic keyboard has no other sign for "times".
std::string with_latin_x(std::string plain) {
    constexpr std::string_view cyrillic = "х";
    for (std::size_t at = plain.find(cyrillic); at != std::string::npos; at = plain.find(cyrillic, at + 1)) {
        const bool in_word = (at > 0 && is_word_byte(plain[at - 1])) || is_word_byte(plain[at + cyrillic.size()]);
        if (!in_word) plain.replace(at, cyrillic.size(), "x");
    }
    return plain;
}

}  // namespace

std::string folded_text(std::string_view text) {
    const std::string apart = with_raised_digits_apart(text);
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> bytes(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(apart.c_str())), &std::free);
    const std::string_view folded = bytes ? reinterpret_cast<const char*>(bytes.get()) : apart.c_str();
    std::string plain;
    for (std::size_t at = 0; at < folded.size();) {
        for (const char letter : ascii_look_alike(next_character(folded, at))) {
            if (letter != ' ' || !plain.ends_with(' ')) plain += letter;
        }
    }
    return std::string(trimmed(plain));
}

void check_answer_length(std::string_view typed) {
    if (typed.size() > longest_answer_bytes) {
        throw InputError(fmt::format("That is too long: an answer has at most {}.",
                                     counted(static_cast<Index>(longest_answer_bytes), "byte")));
    }
    if (folded_text(typed).empty()) throw InputError("Type an answer first.");
}

std::string plain_answer(std::string_view typed) {
    check_answer_length(typed);
    std::string plain = folded_text(with_replaced(std::string(trimmed(typed)), "\n", "; "));
    plain.erase(0, plain.find_first_not_of("= "));
    plain.erase(plain.find_last_not_of(".?;, ") + 1);
    if (plain.size() > 2 && plain.front() == '"' && plain.back() == '"') plain = plain.substr(1, plain.size() - 2);
    return with_latin_x(std::move(plain));
}

std::string valid_utf8(std::string_view text, std::size_t max_bytes) {
    std::string valid;
    for (std::size_t at = 0; at < text.size() && at < max_bytes;) valid += to_utf8(next_character(text, at));
    return valid;
}

std::string quoted_answer(std::string_view text) {
    std::string start;
    std::size_t end = 0;
    while (end < text.size() && end < 60) start += to_utf8(next_character(text, end));
    return fmt::format("\"{}{}\"", start, end < text.size() ? "…" : "");
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

bool has_word(const std::vector<std::string>& words, std::string_view word) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

std::string with_replaced(std::string text, std::string_view old, std::string_view replacement) {
    for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size())) {
        text.replace(at, old.size(), replacement);
    }
    return text;
}

Index AnswerToken::integer() const {
    if (text.size() > 15) throw InputError(fmt::format("{} has too many digits.", quoted_answer(text)));
    return parse_integer(text).value_or(0);
}

std::vector<AnswerToken> answer_tokens(std::string_view plain) {
    std::vector<AnswerToken> tokens;
    char previous = '\0';
    for (const char letter : plain) {
        if ((is_ascii_digit(letter) && is_ascii_digit(previous)) || (is_word_byte(letter) && is_word_byte(previous))) {
            tokens.back().text += letter;
        } else if (letter != ' ') {
            tokens.push_back({std::string(1, letter), previous == ' '});
        }
        previous = letter;
    }
    return tokens;
}

std::string tokens_text(std::span<const AnswerToken> tokens) {
    std::string text;
    for (const AnswerToken& token : tokens) text += (token.after_space && !text.empty() ? " " : "") + token.text;
    return text;
}

}  // namespace blockscope
