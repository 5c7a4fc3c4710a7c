#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// The value of an expression. A shape is a list of sizes, and column ranges are a list of firsts and lasts.
struct LessonValue {
    enum class Kind { Number, Text, List, Table };

    Kind kind = Kind::Number;
    /// A number's is its only entry; a table's go row by row.
    std::vector<double> numbers;
    /// A text's is its only entry. A table's are its headings, and then the name of each row.
    std::vector<std::string> words;
    std::size_t columns = 0;

    static LessonValue of(double number) { return {Kind::Number, {number}}; }
    static LessonValue of(Index number) { return of(static_cast<double>(number)); }
    static LessonValue of(bool truth) { return of(truth ? 1.0 : 0.0); }
    static LessonValue of(std::string text) { return {Kind::Text, {}, {std::move(text)}}; }
    static LessonValue of(std::vector<double> list) { return {Kind::List, std::move(list)}; }

    // Each throws an InputError if the value is of another kind.
    double number() const;
    Index integer() const;
    const std::string& text() const;
    /// A number counts as a list of one.
    const std::vector<double>& list() const;
    std::vector<Index> integers() const;
    std::vector<Range> ranges() const;

    bool operator==(const LessonValue&) const = default;
};

/// As `{{value | format}}` writes it; a table comes as Markdown. Throws an InputError for an unknown format.
std::string format_lesson_value(const LessonValue& value, std::string_view format = "");

double rounded_to(double value, int decimals);

}  // namespace blockscope
