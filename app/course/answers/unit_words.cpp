#include "app/course/answers/unit_words.h"

#include <algorithm>
#include <array>
#include <vector>

#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

struct SpeltUnit {
    AnswerUnit unit;
    std::string name;
};

std::vector<SpeltUnit> spelt_units() {
    using enum AnswerUnit::Measure;
    std::vector<SpeltUnit> units{{{Size, 1, "B"}, "byte"},
                                 {{Size, 0.125, "bits"}, "bit"},
                                 {{Work, 1, "FLOP"}, "flop"},
                                 {{Share, 0.01, "%"}, "percent"},
                                 {{Time, 1e-9, "ns"}, "nanosecond"},
                                 {{Time, 1e-6, "µs"}, "microsecond"},
                                 {{Time, 1e-3, "ms"}, "millisecond"},
                                 {{Time, 1, "s"}, "second"},
                                 {{Time, 60, "min"}, "minute"},
                                 {{Time, 3600, "h"}, "hour"}};
    double decimal = 1;
    double binary = 1;
    for (const std::string prefix : {"kilo", "mega", "giga", "tera", "peta", "exa"}) {
        decimal *= 1000;
        binary *= 1024;
        const std::string capital(1, static_cast<char>(prefix[0] - 'a' + 'A'));
        const std::string letter = capital == "K" ? "k" : capital;
        units.push_back({{Size, decimal, letter + "B", binary / decimal}, prefix + "byte"});
        units.push_back({{Size, binary, capital + "iB", decimal / binary}, prefix.substr(0, 2) + "bibyte"});
        units.push_back({{Work, decimal, letter + "FLOP"}, prefix + "flop"});
    }
    return units;
}

}  // namespace

std::optional<AnswerUnit> unit_named(std::string_view word) {
    static const std::vector<SpeltUnit> units = spelt_units();
    if (is_among(word, {"us", "μs"})) word = "microsecond";
    if (is_among(word, {"sec", "secs"})) word = "second";
    if (is_among(word, {"msec", "msecs"})) word = "millisecond";
    const std::string_view singular = word.size() > 2 && word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
    for (const SpeltUnit& spelt : units) {
        const std::string symbol = lower_case(spelt.unit.symbol);
        // "gi" and "gbyte" are common too.
        const bool sized = symbol.size() > 1 && symbol.ends_with('b');
        if (is_among(singular, {symbol, spelt.name}) || (sized && singular == symbol + "yte") ||
            (symbol.ends_with("ib") && word == symbol.substr(0, 2))) {
            return spelt.unit;
        }
    }
    return std::nullopt;
}

std::optional<double> multiplier_named(std::string_view word) {
    if (is_among(word, {"k", "thousand", "thousands"})) return 1e3;
    if (is_among(word, {"m", "mn", "mio", "million", "millions"})) return 1e6;
    if (is_among(word, {"b", "g", "bn", "billion", "billions"})) return 1e9;
    if (is_among(word, {"t", "tn", "trillion", "trillions"})) return 1e12;
    return std::nullopt;
}

std::string_view measure_text(AnswerUnit::Measure measure) {
    constexpr std::array<std::string_view, 5> texts{"a plain number", "a size", "an amount of arithmetic", "a time",
                                                    "a percentage"};
    return texts.at(static_cast<std::size_t>(measure));
}

}  // namespace blockscope
