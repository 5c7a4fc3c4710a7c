#include "engine/base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace blockscope {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

template <class Number, class Read>
std::optional<Number> parse_all(std::string_view text, Read read) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = read(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of(separators), text.size());
        if (const std::string_view piece = trimmed(text.substr(0, end)); !piece.empty()) pieces.push_back(piece);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return pieces;
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data()) text += separator;
        text += piece;
    }
    return text;
}

std::string listed(const std::vector<std::string>& pieces, std::string_view last_word) {
    if (pieces.size() < 2) return joined(pieces, "");
    return fmt::format("{} {} {}", joined({pieces.begin(), pieces.end() - 1}, ", "), last_word, pieces.back());
}

std::string grouped(Index number) {
    std::string digits = std::to_string(number);
    const std::size_t sign = number < 0 ? 1 : 0;
    for (std::size_t at = digits.size(); at > sign + 3; at -= 3) digits.insert(at - 3, ",");
    return digits;
}

std::string counted(Index count, std::string_view noun) {
    const std::string_view plural = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : plural);
}

std::optional<Index> parse_integer(std::string_view text) {
    return parse_all<Index>(trimmed(text), [](auto&&... all) { return std::from_chars(all...); });
}

std::optional<double> parse_real(std::string_view text) {
    constexpr std::string_view minus = "−";
    std::string plain(trimmed(text));
    if (plain.starts_with(minus)) plain.replace(0, minus.size(), "-");
    std::replace(plain.begin(), plain.end(), ',', '.');
    const std::optional<double> number =
        parse_all<double>(plain, [](auto&&... all) { return fast_float::from_chars(all...); });
    return number && std::isfinite(*number) ? number : std::nullopt;
}

bool is_utf8(std::string_view bytes) {
    // Without a buffer, this only counts the characters.
    return utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), nullptr, 0,
                              utf8proc_option_t{}) >= 0;
}

char32_t next_character(std::string_view text, std::size_t& offset) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + offset,
                                                     static_cast<utf8proc_ssize_t>(text.size() - offset), &character);
    offset += length > 0 ? length : 1;
    return length > 0 ? static_cast<char32_t>(character) : U'\uFFFD';
}

std::string to_utf8(char32_t character) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    return {bytes.begin(), bytes.begin() + length};
}

std::string excerpt(std::string_view text, Index count) {
    std::string start;
    std::size_t end = 0;
    while (end < text.size() && count-- > 0) start += to_utf8(next_character(text, end));
    return end < text.size() ? start + "…" : start;
}

std::vector<Index> nearest_in_spelling(std::string_view typed, const std::vector<std::string>& candidates,
                                       Index count) {
    const std::string lower = lower_case(typed.substr(0, 100));
    std::vector<std::pair<double, Index>> ranked;
    for (const std::string& candidate : candidates) {
        const std::string other = lower_case(candidate);
        // Measured against the longer word, or every short word would be near.
        const double distance = static_cast<double>(edit_distance(lower, other)) /
                                static_cast<double>(std::max({lower.size(), other.size(), std::size_t{1}}));
        ranked.emplace_back(distance - (other.starts_with(lower) ? 1 : 0), std::ssize(ranked));
    }
    std::ranges::sort(ranked);
    std::vector<Index> nearest(std::min<Index>(count, std::ssize(ranked)));
    for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = ranked[i].second;
    return nearest;
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates) {
    const std::string lower = lower_case(typed.substr(0, 100));
    const std::string* best = nullptr;
    std::size_t best_distance = 2 + lower.size() / 4;
    for (const std::string& candidate : candidates) {
        if (const std::size_t distance = edit_distance(lower, lower_case(candidate)); distance < best_distance) {
            best = &candidate;
            best_distance = distance;
        }
    }
    return best != nullptr ? fmt::format(" Did you mean \"{}\"?", *best) : "";
}

}  // namespace blockscope
