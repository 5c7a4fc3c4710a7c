#include "app/course/answers/number_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "app/course/answers/typed_text.h"
#include "app/course/answers/unit_words.h"

namespace blockscope {
namespace {

/// From "zero" to "nineteen", and the tens.
std::optional<Index> small_number_named(std::string_view word) {
    constexpr std::array<std::string_view, 28> words{
        "zero",   "one",    "two",    "three",    "four",     "five",    "six",     "seven",     "eight",    "nine",
        "ten",    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
        "twenty", "thirty", "forty",  "fifty",    "sixty",    "seventy", "eighty",  "ninety"};
    const Index place = std::ranges::find(words, word) - words.begin();
    if (place == std::ssize(words)) return std::nullopt;
    return place < 20 ? place : (place - 18) * 10;
}

/// "thousand" to "trillion"; 0 for any other word.
Index scale_named(std::string_view word) {
    return word.size() > 3 ? static_cast<Index>(multiplier_named(word).value_or(0)) : 0;
}

[[noreturn]] void refuse_dash_in_words() {
    throw InputError("That dash could join two words or subtract. Type the number in digits.");
}

/// Reads word by word. Each `take` moves on only if it finds what it looks for.
class NumberSpelling {
public:
    explicit NumberSpelling(std::string_view text) : text_(text) {}

    std::optional<SpeltNumber> read() {
        if (take({"none"})) return ending("0");
        if (take({"once"})) return ending("1");
        if (take({"twice"})) return ending("2");
        if (take({"half"}) || take({"one", "half"}) || take({"a", "half"})) return ending("0.5");

        Index integer = 0;
        std::optional<Index> group = take_group();
        for (Index above = std::numeric_limits<Index>::max(); group;) {
            const std::size_t before = at_;
            const Index scale = scale_named(take_word());
            take({"and"});
            const std::optional<Index> next = scale > 0 && scale < above ? take_group() : std::nullopt;
            if (next && *next < scale) {
                integer += *group * scale;
                group = next;
                above = scale;
                continue;
            }
            at_ = before;
            // "Two million three hundred thousand" is 2,300 thousand.
            if (scale >= above) return std::nullopt;
            integer = integer / std::max<Index>(scale, 1) + *group;
            break;
        }
        if (group && take({"and", "a", "half"})) return ending(fmt::format("{}.5", integer));
        const std::string decimals = take_decimals();
        if (!group && decimals.empty()) return std::nullopt;
        // With a point, "1.125" would be open to a second reading.
        return ending(decimals.empty() ? std::to_string(integer)
                                       : fmt::format("{}{}e-{}", integer, decimals, decimals.size()));
    }

private:
    std::string_view take_word() {
        const std::size_t start = at_ == 0 ? 0 : std::min(text_.find_first_not_of(" -", at_), text_.size());
        const std::string_view gap = text_.substr(at_, start - at_);
        if (gap.size() > 1) loose_dash_ = std::min(loose_dash_, start);
        at_ = start;
        while (at_ < text_.size() && is_word_byte(text_[at_])) ++at_;
        return text_.substr(start, at_ - start);
    }

    bool take(std::initializer_list<std::string_view> words) {
        const std::size_t before = at_;
        if (std::ranges::all_of(words, [&](std::string_view word) { return take_word() == word; })) return true;
        at_ = before;
        return false;
    }

    std::optional<Index> take_small(Index min, Index max) {
        const std::size_t before = at_;
        const std::optional<Index> number = small_number_named(take_word());
        if (number && *number >= min && *number <= max) return number;
        at_ = before;
        return std::nullopt;
    }

    std::optional<Index> take_below_hundred() {
        const std::optional<Index> first = take_small(at_ == 0 ? 0 : 1, 90);
        return first && *first >= 20 ? *first + take_small(1, 9).value_or(0) : first;
    }

    /// What stands before "thousand": "six", "a hundred", "twelve hundred and six".
    std::optional<Index> take_group() {
        const std::size_t start = at_;
        const bool one = start == 0 && take({"a"});
        const std::optional<Index> count = one ? 1 : take_below_hundred();
        const std::size_t counted_to = at_;
        if (!count || !take({"hundred"})) {
            const bool is_article = one && scale_named(take_word()) == 0;
            at_ = is_article ? start : counted_to;
            return is_article ? std::nullopt : count;
        }
        const std::size_t before = at_;
        take({"and"});
        const std::optional<Index> rest = take_below_hundred();
        if (!rest) at_ = before;
        return *count * 100 + rest.value_or(0);
    }

    std::string take_decimals() {
        const std::size_t before = at_;
        std::string digits;
        if (!take({"point"})) return digits;
        while (const std::optional<Index> digit = take_small(0, 9)) digits += std::to_string(*digit);
        if (digits.empty()) at_ = before;
        return digits;
    }

    SpeltNumber ending(std::string numeral) const {
        const std::string_view rest = text_.substr(at_);
        if (loose_dash_ < at_ || (rest.starts_with('-') && !rest.starts_with("- "))) refuse_dash_in_words();
        return {std::move(numeral), at_};
    }

    std::string_view text_;
    std::size_t at_ = 0;
    /// Where the first word starts that follows a dash with a space beside it.
    std::size_t loose_dash_ = std::string_view::npos;
};

}  // namespace

std::optional<SpeltNumber> spelt_number(std::string_view text) {
    return NumberSpelling(text).read();
}

bool is_number_word(std::string_view word) {
    return small_number_named(word) || scale_named(word) > 0 ||
           is_among(word, {"hundred", "none", "half", "once", "twice"});
}

}  // namespace blockscope
