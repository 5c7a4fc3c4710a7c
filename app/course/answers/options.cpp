#include "app/course/answers/options.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/course/answers/option_words.h"
#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

class OptionFinder {
public:
    explicit OptionFinder(const std::vector<std::string>& options) {
        for (const std::string& option : options) {
            std::string plain = folded_text(option);
            plain.erase(plain.find_last_not_of(".? ") + 1);
            words_.emplace_back(plain);
            unspaced_.push_back(with_replaced(plain, " ", ""));
            numbered_ = numbered_ && (plain.empty() || !is_ascii_digit(plain[plain[0] == '-' ? 1 : 0]));
        }
    }

    Index count() const { return std::ssize(words_); }

    /// More than one only where options have the same words. Throws if none fits, or different ones do.
    std::vector<Index> find(std::string_view plain) const {
        if (const Index index = by_label(plain); index >= 0) {
            refuse_if_named_by_number(plain, index);
            return {index};
        }
        std::vector<Index> found = by_words(plain);
        // "B) its words"
        if (const std::size_t end = plain.find_first_of(").:"); found.empty() && end != std::string_view::npos) {
            const Index index = by_label(plain.substr(0, end));
            if (std::ranges::count(by_words(trimmed(plain.substr(end + 1))), index) > 0) return {index};
        }
        if (found.empty()) {
            throw InputError(fmt::format("{} is not one of the options. Type a letter from A to {}.",
                                         quoted_answer(plain), option_letter(std::max<Index>(count() - 1, 0))));
        }
        if (std::any_of(found.begin(), found.end(), [&](Index i) { return unspaced_[i] != unspaced_[found[0]]; })) {
            std::vector<std::string> letters;
            for (const Index index : found) letters.push_back(option_letter(index));
            throw InputError(fmt::format("{} could mean {}. Type the letter.", quoted_answer(plain), listed(letters)));
        }
        return found;
    }

    /// Negative if it is no option's letter or number.
    Index by_label(std::string_view plain) const {
        std::vector<std::string_view> parts = split(plain, " ()[].:#");
        if (parts.size() == 2 && is_among(parts[0], {"option", "answer", "choice"})) parts.erase(parts.begin());
        for (Index index = 0; parts.size() == 1 && index < count(); ++index) {
            if (parts[0] == lower_case(option_letter(index)) || (numbered_ && parts[0] == std::to_string(index + 1))) {
                return index;
            }
        }
        return -1;
    }

private:
    /// Between "Use 3 heads" and "Use 2 heads", "2" is the second only if that is also the one with 2 heads.
    void refuse_if_named_by_number(std::string_view plain, Index position) const {
        const std::string number = std::to_string(position + 1);
        if (plain != number || words_[position].has(number)) return;
        for (Index index = 0; index < count(); ++index) {
            const auto is_twin = [&](const OptionWords& other) { return words_[index].differs_only_in_numbers(other); };
            if (words_[index].has(number) && std::ranges::any_of(words_, is_twin)) {
                throw InputError(fmt::format("{} could mean {} or {}. Type the letter.", quoted_answer(plain),
                                             option_letter(std::min(index, position)),
                                             option_letter(std::max(index, position))));
            }
        }
    }

    /// Those that pass the strictest test that any passes.
    std::vector<Index> by_words(std::string_view plain) const {
        const std::string unspaced = with_replaced(std::string(plain), " ", "");
        const OptionWords typed(plain);
        std::vector<Index> found;
        for (Index index = 0; index < count(); ++index) {
            if (unspaced == unspaced_[index]) found.push_back(index);
        }
        for (const auto test : {&OptionWords::is_all_of, &OptionWords::is_verdict_of, &OptionWords::is_part_of}) {
            if (!found.empty()) break;
            for (Index index = 0; index < count(); ++index) {
                if ((typed.*test)(words_[index])) found.push_back(index);
            }
        }
        return found;
    }

    std::vector<OptionWords> words_;
    std::vector<std::string> unspaced_;
    bool numbered_ = true;
};

/// Between letters, "=" is a tie, "<-" runs backwards, and a lone "/" offers two choices.
void check_marks_between_labels(std::string_view text, Index gaps) {
    for (const char mark : text) {
        const bool orders = std::string_view(" ,;>.()[]'\"").find(mark) != std::string_view::npos;
        const bool links = mark == '-' && !text.starts_with('-') && text.find('<') == std::string_view::npos;
        const bool in_every_gap = std::string_view("</|+&*:").find(mark) != std::string_view::npos &&
                                  std::ranges::count(text, mark) == gaps && !text.starts_with(mark) &&
                                  text.find_first_of(">,") == std::string_view::npos;
        if (!is_ascii_digit(mark) && !is_word_byte(mark) && !orders && !links && !in_every_gap) {
            throw InputError(fmt::format(
                "\"{}\" has no meaning here. Type the letters from first to last, with commas between.", mark));
        }
    }
}

/// Splits at the widest kind of gap that gives a piece for each option; failing that, at every gap but spaces.
std::vector<std::string> order_pieces(std::string text, const OptionFinder& finder) {
    for (const std::string_view arrow : {"->", "=>", ", then ", " and then ", " then "}) {
        text = with_replaced(std::move(text), arrow, ">");
    }
    if (text.starts_with("first ")) text.erase(0, 6);
    if (text.starts_with('>')) throw InputError("Start with the option that comes first.");
    std::string letters = text;
    std::erase_if(letters, [](char letter) { return !is_ascii_digit(letter) && !is_word_byte(letter); });
    std::vector<std::string> singles;
    for (const char letter : letters) singles.emplace_back(1, letter);
    const bool all_labels = std::ranges::all_of(singles, [&](auto& single) { return finder.by_label(single) >= 0; });
    if (all_labels) check_marks_between_labels(text, std::ssize(singles) - 1);
    if (all_labels && finder.count() < 10) {
        // In a list of all the options, a digit is a position.
        for (std::string& single : singles) single = lower_case(option_letter(finder.by_label(single)));
        return singles;
    }

    for (const std::string_view gaps : {">", ";", ",", ">;,", ">;, "}) {
        const std::vector<std::string_view> pieces = split(text, gaps);
        if (std::ssize(pieces) == finder.count()) return {pieces.begin(), pieces.end()};
    }
    if (all_labels && std::ssize(singles) == finder.count()) return singles;
    const std::vector<std::string_view> pieces = split(text, ">;,");
    return {pieces.begin(), pieces.end()};
}

}  // namespace

std::string option_letter(Index index) {
    return (index < 26 ? "" : option_letter(index / 26 - 1)) + static_cast<char>('A' + index % 26);
}

Reading<Index> read_choice(std::string_view typed, const std::vector<std::string>& options) {
    return reading_or_problem([&]() -> Reading<Index> {
        const Index index = OptionFinder(options).find(plain_answer(typed)).front();
        return {index, fmt::format("{}: {}", option_letter(index), options[index])};
    });
}

Reading<std::vector<Index>> read_order(std::string_view typed, const std::vector<std::string>& options) {
    return reading_or_problem([&]() -> Reading<std::vector<Index>> {
        const OptionFinder finder(options);
        std::vector<Index> order;
        std::vector<std::string> texts;
        const auto is_unused = [&](Index index) { return std::ranges::count(order, index) == 0; };
        for (const std::string& piece : order_pieces(plain_answer(typed), finder)) {
            const std::vector<Index> found = finder.find(piece);
            const auto unused = std::find_if(found.begin(), found.end(), is_unused);
            if (unused == found.end()) {
                throw InputError(fmt::format("{} comes twice. Give each option once.", option_letter(found[0])));
            }
            order.push_back(*unused);
            texts.push_back(options[*unused]);
        }
        std::vector<std::string> missing;
        for (Index index = 0; index < finder.count(); ++index) {
            if (is_unused(index)) missing.push_back(option_letter(index));
        }
        if (!missing.empty())
            throw InputError(fmt::format("That leaves out {}. Give each option once.", listed(missing, "and")));
        return {order, joined(texts, " → ")};
    });
}

std::string order_text(const std::vector<Index>& order) {
    std::vector<std::string> letters;
    for (const Index index : order) letters.push_back(option_letter(index));
    return joined(letters, ", ");
}

}  // namespace blockscope
