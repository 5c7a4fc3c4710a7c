#include "app/course/answers/numeral.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::size_t digits_from(std::string_view text, std::size_t at) {
    std::size_t count = 0;
    while (at + count < text.size() && is_ascii_digit(text[at + count])) ++count;
    return count;
}

/// Threes, or India's twos before a last three, with one kind of mark between them.
bool is_well_grouped(std::string_view whole) {
    const std::size_t first = digits_from(whole, 0);
    if (first == whole.size()) return true;
    if (first == 0 || first > 3 || whole[0] == '0') return false;
    const std::vector<std::string_view> groups = split(whole, whole.substr(first, 1));
    const auto middles_have = [&](std::size_t size) {
        return std::all_of(groups.begin() + 1, groups.end() - 1, [&](auto group) { return group.size() == size; });
    };
    return groups.size() > 1 && groups.back().size() == 3 && digits_from(groups.back(), 0) == 3 &&
           (middles_have(3) || (first < 3 && whole[first] == ',' && middles_have(2)));
}

std::string only_digits(std::string_view text) {
    std::string digits(text);
    std::erase_if(digits, [](char letter) { return !is_ascii_digit(letter); });
    return digits;
}

}  // namespace

std::size_t numeral_length(std::string_view text) {
    std::size_t end = digits_from(text, 0);
    while (end < text.size()) {
        const std::size_t digits = digits_from(text, end + 1);
        const bool point = text[end] == '.' || text[end] == ',';
        const bool gap = end > 0 && (text[end] == '\'' || text[end] == '_' || (text[end] == ' ' && digits == 3));
        if (digits == 0 || !(point || gap)) break;
        end += 1 + digits;
    }
    if (end == 0) return 0;
    if (text.substr(end).starts_with('.')) ++end;
    if (text.substr(end).starts_with('e')) {
        const std::size_t sign = is_among(text.substr(end + 1, 1), {"+", "-"}) ? 1 : 0;
        if (const std::size_t digits = digits_from(text, end + 1 + sign); digits > 0) end += 1 + sign + digits;
    }
    return end;
}

std::optional<Numeral> numeral_with_mark(std::string_view text, char decimal_mark) {
    const std::size_t e = text.find('e');
    const bool scientific = e != std::string_view::npos;
    const std::optional<Index> exponent = scientific ? parse_integer(text.substr(e + 1)) : 0;
    if (!exponent || *exponent > 400 || *exponent < -400) return std::nullopt;
    text = text.substr(0, e);

    const std::size_t mark = std::min(text.find(decimal_mark), text.size());
    const std::string_view whole = text.substr(0, mark);
    const std::string_view fraction = text.substr(std::min(mark + 1, text.size()));
    if (!is_well_grouped(whole) || fraction.find_first_of(".,") != std::string_view::npos) return std::nullopt;
    // Nobody groups the thousands of a mantissa.
    if (scientific && whole.find_first_of(".,") != std::string_view::npos) return std::nullopt;

    std::string digits = only_digits(text);
    Index power = *exponent - std::ssize(only_digits(fraction));
    for (; fraction.empty() && digits.size() > 1 && digits.ends_with('0'); ++power) digits.pop_back();
    const std::optional<double> value = parse_real(digits + "e" + std::to_string(power));
    if (!value) return std::nullopt;
    return Numeral{*value, std::pow(10.0, static_cast<double>(power))};
}

}  // namespace blockscope
