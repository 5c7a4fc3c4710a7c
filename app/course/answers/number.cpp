#include "app/course/answers/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/course/answers/lead_in.h"
#include "app/course/answers/number_labels.h"
#include "app/course/answers/numeral.h"
#include "app/course/answers/typed_sum.h"
#include "app/course/answers/typed_text.h"
#include "app/course/answers/unit_words.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

using UnitMeasure = AnswerUnit::Measure;

/// Allows for the last bits that a multiplier or a change of unit disturbs.
bool is_same_number(double a, double b) {
    return std::abs(a - b) <= 1e-15 * std::max(std::abs(a), std::abs(b));
}

bool is_integer(double value) {
    return is_same_number(value, std::round(value));
}

/// Never "1,024" or "1.024" where the reader would have to ask which is meant.
std::string digits_text(double value, int digits, bool group) {
    if (!is_integer(value) || std::abs(value) >= 1e18) return fmt::format("{:.{}g}", value, digits);
    const Index integer = std::llround(value);
    return group || std::abs(integer) >= 1'000'000 ? grouped(integer) : std::to_string(integer);
}

std::string with_unit_symbol(const std::string& number, const std::string& symbol) {
    return symbol.empty() || symbol == "%" ? number + symbol : number + " " + symbol;
}

/// "1 layer", where the unit is "layers".
std::string symbol_for(double value, const AnswerUnit& unit) {
    const std::string& symbol = unit.symbol;
    const bool one_of_them = value == 1 && unit.measure == UnitMeasure::Count && symbol.ends_with('s') &&
                             symbol.find_first_of(" /") == std::string::npos;
    return symbol.substr(0, symbol.size() - (!one_of_them ? 0 : symbol.ends_with("sses") ? 2 : 1));
}

AnswerUnit unit_of_form(const NumberForm& form) {
    const std::string name = unit_without_rate(form.unit);
    AnswerUnit unit =
        unit_named(name).value_or(AnswerUnit{.size = multiplier_named(name.substr(0, name.find(' '))).value_or(1)});
    unit.symbol = form.unit;
    return unit;
}

/// Takes the unit out of the pieces. It ends the answer, or stands in a product such as "3 GiB × 4".
std::optional<AnswerUnit> take_unit(std::vector<SumPiece>& pieces, const AnswerUnit& wanted) {
    const bool b_is_billion = wanted.measure != UnitMeasure::Size;
    const auto is_unit = [&](const SumPiece& piece) {
        return piece.kind == SumPiece::Kind::Word && unit_named(piece.text) && !(b_is_billion && piece.text == "b");
    };
    const auto found = std::find_if(pieces.begin(), pieces.end(), is_unit);
    if (found == pieces.end()) return std::nullopt;
    std::optional<AnswerUnit> unit = unit_named(found->text);
    const bool share_of_one = unit && unit->measure == UnitMeasure::Share && wanted.symbol.empty();
    if (unit && unit->measure != wanted.measure && !share_of_one) {
        throw InputError(fmt::format("{} measures {}, but the answer is {}{}.", unit->symbol,
                                     measure_text(unit->measure), measure_text(wanted.measure),
                                     wanted.symbol.empty() ? "" : ", in " + wanted.symbol));
    }
    const auto is_sum = [](const SumPiece& piece) { return is_among(piece.text, {"+", "-"}); };
    if (share_of_one && found != pieces.begin() && std::any_of(pieces.begin() + 1, found, is_sum) &&
        found[-1].text != ")")
        throw InputError("The % could apply to the last number or to all of the sum. Type the result.");
    const bool in_product = found + 1 != pieces.end() && is_among(found[1].text, {"*", "/"}) &&
                            std::none_of(pieces.begin() + 1, pieces.end(), is_sum) &&
                            std::none_of(pieces.begin(), found, [](auto& piece) { return piece.text == "/"; });
    if (std::any_of(found + 1, pieces.end(), is_unit) || (found + 1 != pieces.end() && !in_product)) {
        throw InputError("Type one unit, after the number.");
    }
    pieces.erase(found);
    return unit;
}

[[noreturn]] void ask_which_mark(const std::vector<SumPiece>& pieces) {
    for (const SumPiece& piece : pieces) {
        if (piece.kind != SumPiece::Kind::Numeral) continue;
        const double a = numeral_with_mark(piece.text, '.').value_or(Numeral{}).value;
        const double b = numeral_with_mark(piece.text, ',').value_or(Numeral{}).value;
        if (a == b) continue;
        throw InputError(fmt::format("{} could mean {} or {}. Type the one that you mean.", quoted_answer(piece.text),
                                     std::min(a, b), std::max(a, b)));
    }
    throw InputError("The digits cannot be read. Use one decimal mark, and group thousands in threes or not at all.");
}

/// Decides whether a point or a comma marks the decimals. `counting` says that the result should be whole.
SumResult settle_decimal_mark(const std::vector<SumPiece>& pieces, bool counting, bool multiplied) {
    const std::optional<SumResult> point = work_out_sum(pieces, '.');
    const std::optional<SumResult> comma = work_out_sum(pieces, ',');
    if (point && (!comma || point->value == comma->value)) return *point;
    if (comma && !point) return *comma;
    if (!point || !comma) ask_which_mark(pieces);

    const auto typed = [&](std::string_view marks) {
        return std::any_of(pieces.begin(), pieces.end(),
                           [&](const SumPiece& piece) { return piece.text.find(marks) != std::string::npos; });
    };
    // The screen shows decimal points, so a point is one unless a count says otherwise.
    if (!typed(",") && (!counting || multiplied)) return *point;
    if (counting && is_integer(point->value) != is_integer(comma->value)) {
        return is_integer(point->value) ? *point : *comma;
    }
    if (typed(",") ? counting && typed(",000") : !point->working.empty()) return *point;
    ask_which_mark(pieces);
}

/// One side of an equals sign.
Reading<TypedNumber> amount_reading(const std::string& text, const NumberForm& form) {
    const AnswerUnit wanted = unit_of_form(form);
    const auto [amount, named] = without_labels(text, form, wanted.measure);
    const bool in_wanted_unit = named && text.find(folded_text(form.unit)) != std::string::npos;
    std::vector<SumPiece> pieces = sum_pieces(amount);
    const std::optional<AnswerUnit> given = take_unit(pieces, wanted);

    const auto multiplier =
        std::find_if(pieces.begin(), pieces.end(), [](const SumPiece& piece) { return multiplier_named(piece.text); });
    const bool multiplied = multiplier != pieces.end();
    if (multiplied && multiplier->text.size() == 1 && !given && wanted.measure == UnitMeasure::Size) {
        const char capital = static_cast<char>(multiplier->text[0] - 'a' + 'A');
        throw InputError(fmt::format("{0} could mean {0}B or {0}iB. Type the whole unit.", capital));
    }
    // "32.8 billion" is a number of FLOP, even where the box says GFLOP.
    AnswerUnit unit = given.value_or(wanted);
    if (!given && (multiplied || (named && !in_wanted_unit)) && wanted.size > 1 &&
        wanted.measure != UnitMeasure::Time) {
        unit = {wanted.measure, 1,
                wanted.measure == UnitMeasure::Size   ? "B"
                : wanted.measure == UnitMeasure::Work ? "FLOP"
                                                      : ""};
    }

    const double scale = unit.size / wanted.size;
    const bool indivisible = unit.size == 1 && (unit.measure == UnitMeasure::Size || unit.measure == UnitMeasure::Work);
    const SumResult sum =
        settle_decimal_mark(pieces, (indivisible && !multiplied) || (form.integer && scale <= 1), multiplied);
    // Adding zero turns −0 into 0.
    const TypedNumber number{sum.value * scale + 0.0, form.integer, scale, sum.step * scale, unit.swapped_prefix};
    if (!std::isfinite(number.value)) throw InputError("That number is too large.");

    std::string echo =
        with_unit_symbol(digits_text(sum.value, sum.working.empty() ? 15 : 7, true), symbol_for(sum.value, unit));
    if (!sum.working.empty()) echo = sum.working + " = " + echo;
    if (scale != 1) echo += " = " + with_unit_symbol(digits_text(number.value, 6, true), wanted.symbol);
    return {number, echo};
}

/// Whether the result is `other`, rounded or in another unit.
bool restates(const TypedNumber& result, const TypedNumber& other) {
    const double gap = std::abs(other.value - result.value);
    const double step = result.step > 0 ? result.step : other.step;
    if (is_same_number(other.value, result.value) || gap < step * (1 - 1e-6)) return true;
    if (other.scale != result.scale && gap <= 0.01 * std::abs(result.value)) return true;
    // "12288 = 12 GiB" leaves the first unit unsaid.
    return other.scale == 1 && std::ranges::any_of(std::array{1000.0, 1024.0}, [&](double base) {
               const double power = std::log(other.value * result.scale / result.value) / std::log(base);
               return power > 0.5 && std::abs(power - std::round(power)) < 0.001;
           });
}

Reading<TypedNumber> number_reading(std::string_view typed, const NumberForm& form) {
    // "GiB = 12" names the answer by its unit.
    Asked asked = form.asked;
    const std::string unit = unit_without_rate(form.unit);
    for (const std::string_view word : split(unit, " -")) asked.counts.push_back(noun_of(word));
    const StatedResult stated = stated_result(plain_answer(typed), asked);
    Reading<TypedNumber> result = amount_reading(stated.result, form);
    for (const std::string& text : stated.equals) {
        const Reading<TypedNumber> other = reading_or_problem([&] { return amount_reading(text, form); });
        if (!other.value) {
            throw InputError(fmt::format("{} is not arithmetic, or a name for what is asked. Type only the result.",
                                         quoted_answer(text)));
        }
        if (result.value && !restates(*result.value, *other.value))
            throw InputError(
                fmt::format("{} is not the same as {}. Type only the result.", quoted_answer(text), result.read_as));
    }
    return result;
}

/// Whether rounding `expected` to a multiple of `step` can give `value`.
bool rounds_to(double expected, double value, double step) {
    return std::abs(value - expected) <= step / 2 * (1 + 1e-9);
}

}  // namespace

Reading<TypedNumber> read_number(std::string_view typed, const NumberForm& form) {
    return reading_or_problem([&] { return number_reading(typed, form); });
}

bool matches(const TypedNumber& number, double expected, double tolerance) {
    if (!std::isfinite(expected)) return false;
    if (is_same_number(number.value, expected)) return true;
    if (number.integer) return false;
    constexpr double relative = 0.001;
    constexpr int digits = 3;
    const double allowed = std::max(tolerance, relative * std::abs(expected));
    if (std::abs(number.value - expected) <= allowed * (1 + 1e-9)) return true;
    if (number.step == 0 || expected == 0) return false;
    const double leading_power = std::floor(std::log10(std::abs(expected / number.scale)));
    const double coarsest_step = number.scale * std::pow(10.0, leading_power + 1 - digits);
    return rounds_to(expected, number.value, std::min(number.step, coarsest_step));
}

bool matches_with_prefix_swapped(const TypedNumber& number, double expected, double tolerance) {
    TypedNumber swapped = number;
    swapped.value *= number.swapped_prefix;
    swapped.scale *= number.swapped_prefix;
    swapped.step *= number.swapped_prefix;
    // Hardly any number of GB is a whole number of GiB.
    swapped.integer = false;
    return number.swapped_prefix != 1 && !matches(number, expected, tolerance) && matches(swapped, expected, tolerance);
}

bool is_rounded_too_far(const TypedNumber& number, double expected, double tolerance) {
    // 10 for 12 is more likely a mistake than a rounding.
    const bool near = std::abs(number.value - expected) <= 0.05 * std::abs(expected);
    return near && rounds_to(expected, number.value, number.step) && !matches(number, expected, tolerance);
}

std::string number_text(double value, const NumberForm& form) {
    std::string digits = digits_text(value, form.integer ? 17 : 5, form.integer);
    // A count of bytes would take "1.125" for 1,125.
    const std::optional<TypedNumber> back = read_number(digits, form).value;
    if (back && !matches(*back, value)) digits += '0';
    return with_unit_symbol(digits, symbol_for(value, unit_of_form(form)));
}

}  // namespace blockscope
