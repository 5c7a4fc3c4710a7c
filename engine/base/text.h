#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// Lower-cases ASCII letters only.
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
/// The trimmed, non-empty pieces between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string joined(const std::vector<std::string>& pieces, std::string_view separator);
/// "a, b or c".
std::string listed(const std::vector<std::string>& pieces, std::string_view last_word = "or");

/// 1234567 as "1,234,567".
std::string grouped(Index number);
/// "1 head", "3 heads", "2 passes".
std::string counted(Index count, std::string_view noun);

std::optional<Index> parse_integer(std::string_view text);
/// Finite numbers only. Takes a decimal comma and the Unicode minus, whatever the locale.
std::optional<double> parse_real(std::string_view text);

bool is_utf8(std::string_view bytes);
/// Reads the UTF-8 character at `offset` and moves past it. A broken byte reads as U+FFFD.
char32_t next_character(std::string_view text, std::size_t& offset);
std::string to_utf8(char32_t character);
/// For quoting a user's text in a message: its first `count` characters as valid UTF-8, and "…" if there are more.
std::string excerpt(std::string_view text, Index count);

/// The `count` candidates that are spelt most like `typed`, nearest first. Those that start with it come before all.
std::vector<Index> nearest_in_spelling(std::string_view typed, const std::vector<std::string>& candidates, Index count);
/// " Did you mean "x"?" for the candidate a slip of the keys away from `typed`; otherwise empty.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace blockscope
