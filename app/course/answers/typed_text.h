#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/course/answers/reading.h"
#include "engine/base/index.h"

// What the readers share. Inside a reader, an InputError means "unreadable".
namespace blockscope {

/// One spelling for all that looks alike: lower case, single spaces, ASCII digits, "-" for every dash, "*" for every
/// multiplication sign, ">" for arrows and "^2" for "²".
std::string folded_text(std::string_view text);

/// Throws if the answer is blank or too long.
void check_answer_length(std::string_view typed);
/// Checked and folded, with ";" between lines and without a leading "=" or a closing full stop. A Cyrillic "х" that is
/// in no word is an "x".
std::string plain_answer(std::string_view typed);
/// With U+FFFD for each broken byte, and without the characters that begin at `max_bytes` or later.
std::string valid_utf8(std::string_view text, std::size_t max_bytes = std::string_view::npos);
/// In quotes, and cut short if it is long.
std::string quoted_answer(std::string_view text);

inline bool is_ascii_digit(char letter) {
    return letter >= '0' && letter <= '9';
}
/// Of folded text. Every byte of a character beyond ASCII counts.
inline bool is_word_byte(char letter) {
    return (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
}
bool is_among(std::string_view word, std::initializer_list<std::string_view> words);
bool has_word(const std::vector<std::string>& words, std::string_view word);
std::string with_replaced(std::string text, std::string_view old, std::string_view replacement);

/// A run of digits, a run of letters, or one other mark.
struct AnswerToken {
    std::string text;
    bool after_space = false;

    bool is_digits() const { return !text.empty() && is_ascii_digit(text[0]); }
    bool is_word() const { return !text.empty() && is_word_byte(text[0]); }
    /// Throws if there are too many digits.
    Index integer() const;
};
std::vector<AnswerToken> answer_tokens(std::string_view plain);
std::string tokens_text(std::span<const AnswerToken> tokens);

/// `read` returns the Reading, or throws.
template <class Read>
auto reading_or_problem(const Read& read) -> decltype(read()) {
    try {
        return read();
    } catch (const InputError& error) {
        return {.problem = error.what()};
    }
}

}  // namespace blockscope
