#include "app/course/expressions/lesson_value.h"

#include <fmt/core.h>

#include <cmath>

#include "app/session/runs/number_text.h"
#include "engine/base/text.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

bool is_exact_integer(double value) {
    return std::abs(value) < 9e18 && value == std::round(value);
}

[[noreturn]] void refuse_kind(const LessonValue& value, std::string_view wanted) {
    throw InputError(fmt::format("Here {} is needed, but the value is {}.", wanted,
                                 value.kind == LessonValue::Kind::Text    ? "the text \"" + value.words[0] + "\""
                                 : value.kind == LessonValue::Kind::Table ? "a matrix"
                                                                          : format_lesson_value(value)));
}

std::string format_one_number(double value, std::string_view format) {
    if (std::isinf(value)) return value < 0 ? "−∞" : "∞";
    if (format.empty() && is_exact_integer(value))
        return (value < 0 ? "−" : "") + grouped(std::llround(std::abs(value)));
    if (format.empty()) return std::abs(value) < 0.005 ? number_text(value, 2) : fixed_text(rounded_to(value, 2), 2);
    if (format.size() == 1 && std::isdigit(static_cast<unsigned char>(format[0])) != 0)
        return fixed_text(rounded_to(value, format[0] - '0'), format[0] - '0');
    if (format == "plain")
        return is_exact_integer(value) ? std::to_string(std::llround(value)) : fmt::format("{}", value);
    if (format == "signed") return fixed_text(rounded_to(value, 2), 2, true);
    if (format == "short") return number_text(value, 3);
    if (format == "percent") return number_text(100 * value, std::abs(value) < 0.995 ? 2 : 3) + "%";
    if (format == "bytes") return format_bytes(value);
    if (format == "decimal-bytes") return format_decimal_bytes(value);
    if (format == "flops") return format_flops(value);
    if (format == "count") return format_count(value);
    if (format == "seconds") return format_seconds(value);
    const std::vector<std::string> formats{"plain", "signed", "short",   "percent", "bytes", "decimal-bytes",
                                           "flops", "count",  "seconds", "token",   "range", "shape"};
    throw InputError(fmt::format("There is no format \"{}\".{} Use a number of decimals, or {}.", format,
                                 did_you_mean(format, formats), listed(formats)));
}

std::string markdown_table(const LessonValue& table, std::string_view format) {
    std::string text = "\n\n|";
    const auto add_word = [&](const std::string& word) {
        for (const char letter : word)
            text +=
                std::ispunct(static_cast<unsigned char>(letter)) != 0 ? std::string{'\\', letter} : std::string{letter};
        text += " |";
    };
    for (std::size_t column = 0; column <= table.columns; ++column) add_word(table.words[column]);
    text += "\n|";
    for (std::size_t column = 0; column <= table.columns; ++column) text += "---|";
    for (std::size_t i = 0; i < table.numbers.size(); ++i) {
        if (i % table.columns == 0) {
            text += "\n|";
            add_word(table.words[table.columns + 1 + i / table.columns]);
        }
        text += format_one_number(table.numbers[i], format) + "|";
    }
    return text + "\n\n";
}

}  // namespace

double rounded_to(double value, int decimals) {
    const double scale = std::pow(10.0, decimals);
    return std::round(value * scale) / scale + 0.0;
}

double LessonValue::number() const {
    if (kind != Kind::Number) refuse_kind(*this, "a number");
    return numbers[0];
}

Index LessonValue::integer() const {
    if (!is_exact_integer(number())) refuse_kind(*this, "a whole number");
    return std::llround(number());
}

const std::string& LessonValue::text() const {
    if (kind != Kind::Text) refuse_kind(*this, "text in quotes");
    return words[0];
}

const std::vector<double>& LessonValue::list() const {
    if (kind == Kind::Text) refuse_kind(*this, "a list of numbers");
    return numbers;
}

std::vector<Index> LessonValue::integers() const {
    std::vector<Index> all;
    for (const double each : list()) all.push_back(of(each).integer());
    return all;
}

std::vector<Range> LessonValue::ranges() const {
    const std::vector<Index> ends = integers();
    if (ends.size() % 2 != 0) refuse_kind(*this, "a list of first and last columns");
    std::vector<Range> all;
    for (std::size_t i = 0; i < ends.size(); i += 2) all.push_back({ends[i], checked_sum(ends[i + 1], -ends[i], 1)});
    return all;
}

std::string format_lesson_value(const LessonValue& value, std::string_view format) {
    if (value.kind == LessonValue::Kind::Text && (format.empty() || format == "plain")) return value.text();
    std::vector<std::string> pieces;
    if (format == "range") {
        for (const Range range : value.ranges()) pieces.push_back(range_text(range));
        return joined(pieces, ", ");
    }
    if (format == "shape") {
        for (const Index size : value.integers()) pieces.push_back(std::to_string(size));
        return joined(pieces, " × ");
    }
    // The numbers of a row line up: all whole, or all with decimals.
    if (format.empty() && value.kind != LessonValue::Kind::Number &&
        !std::all_of(value.numbers.begin(), value.numbers.end(), is_exact_integer))
        format = "2";
    if (value.kind == LessonValue::Kind::Table) return markdown_table(value, format);
    for (const double number : value.list()) pieces.push_back(format_one_number(number, format));
    if (value.kind == LessonValue::Kind::Number || format == "plain") return joined(pieces, ",");
    return "(" + joined(pieces, ", ") + ")";
}

}  // namespace blockscope
