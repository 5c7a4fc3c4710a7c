#include "app/session/pytorch/python_text.h"

#include <fmt/core.h>

#include <cstdint>

#include "engine/base/text.h"

namespace blockscope {
namespace {

/// What a value may take of a line.
constexpr std::size_t python_value_room = 64;

std::string python_character(char32_t character) {
    const auto number = static_cast<std::uint32_t>(character);
    if (number > 0xFFFF) return fmt::format("\\U{:08x}", number);
    if (number < ' ' || number > '~') return fmt::format("\\u{:04x}", number);
    return (character == '"' || character == '\\' ? "\\" : "") + to_utf8(character);
}

}  // namespace

std::string python_string(std::string_view text) {
    std::string inside;
    std::size_t at = 0;
    while (at < text.size() && inside.size() < python_value_room) inside += python_character(next_character(text, at));
    return fmt::format("\"{}{}\"", inside, at < text.size() ? "..." : "");
}

std::string python_float(double value) {
    const std::string text = fmt::format("{}", value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string python_list(const std::vector<std::string>& items) {
    const std::string one_line = joined(items, ", ");
    if (one_line.size() <= python_value_room) return "[" + one_line + "]";
    std::vector<std::string> rows;
    for (const std::string& item : items) {
        if (rows.empty() || rows.back().size() > python_value_room) rows.emplace_back("   ");
        rows.back() += " " + item + ",";
    }
    return "[\n" + joined(rows, "\n") + "\n]";
}

std::string python_list(std::span<const Index> numbers) {
    std::vector<std::string> items;
    for (const Index number : numbers) items.push_back(std::to_string(number));
    return python_list(items);
}

}  // namespace blockscope
