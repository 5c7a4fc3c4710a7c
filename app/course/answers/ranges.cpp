#include "app/course/answers/ranges.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "app/course/answers/asked.h"
#include "app/course/answers/lead_in.h"
#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// What stands between two entries, from the closest tie to the widest gap.
enum class RangeGap { TightComma, Space, Comma, And, Wide };

struct RangeEntry {
    Range range;
    /// A number on its own, which may be one of a list of columns.
    bool bare = false;
    RangeGap gap_before = RangeGap::Wide;
    std::optional<Index> label;
};

[[noreturn]] void refuse_ranges(std::string_view cause) {
    throw InputError(fmt::format("{} Type each range as its first and last number, such as 10–14, 15–19.", cause));
}

Range range_through(Index first, Index last) {
    if (last < first) refuse_ranges(fmt::format("The range that starts at {} is empty, or runs backwards.", first));
    return {first, last - first + 1};
}

/// "1,024-1,151" is one range, and "64,127" its two ends. So commas group thousands only where that leaves two numbers.
std::vector<AnswerToken> with_thousands_joined(const std::vector<AnswerToken>& tokens) {
    std::vector<AnswerToken> joined_up;
    std::vector<Index> numbers;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        AnswerToken& token = joined_up.emplace_back(tokens[at]);
        if (!token.is_digits() || (at > 0 && is_among(tokens[at - 1].text, {"head", "h"}))) continue;
        if (token.text.size() < 3 && at + 2 < tokens.size() && tokens[at + 1].text == "," &&
            tokens[at + 2].is_digits() && tokens[at + 2].text.size() == 3 && !tokens[at + 2].after_space) {
            at += 2;
            token.text += tokens[at].text;
        }
        numbers.push_back(token.integer());
    }
    return numbers.size() == 2 && numbers[0] < numbers[1] ? joined_up : tokens;
}

/// With "-" for every way to say "to", and without the name of what is counted.
std::vector<AnswerToken> range_tokens(std::string text, const RangeOwners& owners) {
    for (const std::string_view dash : {"...", "..", "--", "~", " up to "})
        text = with_replaced(std::move(text), dash, "-");
    std::vector<AnswerToken> tokens;
    bool between = false;
    for (AnswerToken& token : answer_tokens(with_replaced(std::move(text), "->", ">"))) {
        if (is_among(token.text, {"to", "through", "thru"}) || (between && token.text == "and")) token.text = "-";
        between = token.text == "between" || (between && token.text != "-");
        if (token.text == "between") token.text = "from";
        const std::string noun = noun_of(token.text);
        if (is_among(noun, {"row", "column"}) && noun != owners.axis)
            refuse_ranges(fmt::format("The question asks for {}s, not {}s.", owners.axis, noun));
        if (noun != owners.axis) tokens.push_back(std::move(token));
    }
    return tokens;
}

class RangeScanner {
public:
    RangeScanner(std::vector<AnswerToken> tokens, const RangeOwners& owners)
        : tokens_(std::move(tokens)), owners_(owners) {}

    std::vector<RangeEntry> entries() && {
        while (at_ < tokens_.size()) {
            if (!take_label() && !take_entry()) take_gap();
        }
        if (entries_.empty()) refuse_ranges("There is no range in that.");
        if (!closers_.empty()) refuse_ranges("A bracket is not closed.");
        if (inclusive_ && exclusive_) refuse_ranges("That leaves the last number out, and also says \"inclusive\".");
        if (label_unused_) {
            // "64-127 for head 2"
            if (entries_.size() > 1 || entries_[0].label) refuse_ranges("Put each label before its range.");
            entries_[0].label = label_;
        }
        return std::move(entries_);
    }

private:
    /// Moves past the pattern if it is next. "#" is a number, which goes to `numbers_`.
    bool take(std::initializer_list<std::string_view> pattern) {
        std::size_t end = at_;
        numbers_.clear();
        for (const std::string_view wanted : pattern) {
            if (end == tokens_.size() || (wanted == "#" ? !tokens_[end].is_digits() : tokens_[end].text != wanted)) {
                return false;
            }
            if (wanted == "#") numbers_.push_back(tokens_[end].integer());
            ++end;
        }
        at_ = end;
        return true;
    }

    bool take_label() {
        const std::string word = tokens_[at_].text;
        const auto name = std::ranges::find(owners_.names, word);
        if (take({"#", ":", "#", "-"})) {
            at_ -= 2;
        } else if (take({"#", ":", "["})) {
            --at_;
        } else if (name != owners_.names.end() && take({word})) {
            numbers_ = {name - owners_.names.begin() + 1};
        } else if (!has_word(owners_.words, word) || !(take({word, "#"}) || take({word, "-", "#"}))) {
            return false;
        }
        if (label_unused_) refuse_ranges("A label has no range.");
        label_ = numbers_[0];
        label_unused_ = true;
        gap_ = RangeGap::Wide;
        while (at_ < tokens_.size() && is_among(tokens_[at_].text, {":", "=", ">", "-", "owns", "has", "gets", "is"}))
            ++at_;
        return true;
    }

    bool take_entry() {
        RangeEntry entry{.gap_before = gap_, .label = label_};
        if (gap_ == RangeGap::TightComma && tokens_[at_].after_space) entry.gap_before = RangeGap::Comma;
        if (take({"from", "#", "-", "#"})) at_ -= 3;
        if (take({"range", "(", "#", ",", "#", ")"}) || take({"[", "#", ",", "#", ")"}) || take({"#", ":", "#"})) {
            entry.range = range_through(numbers_[0], numbers_[1] - 1);
            exclusive_ = true;
        } else if (take({"[", "#", ",", "#", "]"}) || take({"(", "#", ",", "#", ")"}) || take({"#", "-", "#"})) {
            entry.range = range_through(numbers_[0], numbers_[1]);
        } else if (!tokens_[at_].is_digits() && gap_ != RangeGap::Space && take({":", "#"})) {
            entry.range = range_through(0, numbers_[0] - 1);
            exclusive_ = true;
        } else if (take({"#"})) {
            entry.range = {numbers_[0], 1};
            entry.bare = true;
        } else {
            return false;
        }
        entries_.push_back(entry);
        gap_ = RangeGap::Space;
        label_unused_ = false;
        return true;
    }

    void take_gap() {
        const std::string& text = tokens_[at_++].text;
        if (text == ",") {
            if (gap_ == RangeGap::Space) gap_ = RangeGap::TightComma;
        } else if (is_among(text, {"and", "&"})) {
            gap_ = std::max(gap_, RangeGap::And);
        } else if (is_among(text, {";", "|", "/", "then"})) {
            gap_ = RangeGap::Wide;
        } else if (const std::size_t kind = std::string_view("([{").find(text); kind != std::string_view::npos) {
            closers_ += std::string_view(")]}")[kind];
            gap_ = RangeGap::Wide;
        } else if (is_among(text, {")", "]", "}"})) {
            // "(0, 2]" leaves its first number out.
            if (!closers_.ends_with(text)) refuse_ranges("The brackets do not match.");
            closers_.pop_back();
            gap_ = RangeGap::Wide;
        } else if (text == "inclusive") {
            inclusive_ = true;
        } else if (has_word(RangeOwners{}.words, text) && !has_word(owners_.words, text)) {
            throw InputError(
                fmt::format("Here each range belongs to a {}. Label it so, or not at all.", owners_.words[0]));
        } else if (text != "for" || at_ == tokens_.size() || !has_word(owners_.words, tokens_[at_].text)) {
            refuse_ranges(is_among(text, {"-", ":", "from"})
                              ? "A range needs two ends."
                              : fmt::format("{} has no meaning here.", quoted_answer(text)));
        }
    }

    std::vector<AnswerToken> tokens_;
    const RangeOwners& owners_;
    std::size_t at_ = 0;
    std::vector<Index> numbers_;
    RangeGap gap_ = RangeGap::Wide;
    std::optional<Index> label_;
    bool label_unused_ = false;
    /// Those of the brackets that are open.
    std::string closers_;
    bool inclusive_ = false;
    bool exclusive_ = false;
    std::vector<RangeEntry> entries_;
};

/// "And" ties in "0 and 1, 2 and 3" and in "0, 1 and 2", but parts in "0, 1 and 2, 3".
void settle_ands(std::vector<RangeEntry>& entries) {
    if (entries.size() < 2) return;
    const RangeGap first = entries[1].gap_before;
    for (RangeEntry& entry : entries) {
        if (entry.gap_before != RangeGap::And) continue;
        const bool closes_list = &entry == &entries.back() || (&entry + 1)->gap_before == RangeGap::Wide;
        entry.gap_before = first == RangeGap::And ? RangeGap::TightComma : closes_list ? first : RangeGap::Wide;
    }
}

/// Joins listed columns into ranges: "0 1, 2 3" and "0, 1; 2, 3" are both two.
std::vector<RangeEntry> with_lists_joined(const std::vector<RangeEntry>& entries, Index ranges_wanted) {
    RangeGap closest = RangeGap::Wide;
    RangeGap widest = RangeGap::TightComma;
    for (std::size_t at = 1; at < entries.size(); ++at) {
        closest = std::min(closest, entries[at].gap_before);
        widest = std::max(widest, entries[at].gap_before);
    }
    const bool flat = closest == widest;
    if (flat && std::ssize(entries) == ranges_wanted) return entries;

    std::vector<RangeEntry> joined_up;
    for (const RangeEntry& entry : entries) {
        const bool tied = entry.gap_before != RangeGap::Wide && (flat || entry.gap_before < widest);
        const bool listed_on = tied && entry.bare && !joined_up.empty() && joined_up.back().bare;
        if (listed_on && entry.range.first == joined_up.back().range.end()) {
            ++joined_up.back().range.size;
        } else if (listed_on && !flat && entry.range.first > joined_up.back().range.end()) {
            refuse_ranges(fmt::format("{} and {} could be two columns or the ends of a range.",
                                      joined_up.back().range.last(), entry.range.first));
        } else {
            joined_up.push_back(entry);
        }
    }
    return joined_up;
}

/// "64, 127" where one range is wanted.
void join_two_ends(std::vector<RangeEntry>& entries, bool in_braces) {
    if (entries.size() != 2 || !entries[0].bare || !entries[1].bare || entries[1].gap_before == RangeGap::Wide) return;
    const Index first = entries[0].range.first;
    const Index last = entries[1].range.first;
    if (last > first + 1 && (in_braces || entries[1].gap_before == RangeGap::And))
        refuse_ranges(fmt::format("{} and {} could be two columns or the ends of a range.", first, last));
    entries = {{.range = range_through(first, last), .label = entries[0].label}};
}

/// Each range must have its own label, and that must be the one asked for in its place.
void sort_by_labels(std::vector<RangeEntry>& entries, const RangeOwners& owners) {
    if (!entries.back().label) return;
    if (!entries.front().label) refuse_ranges("Put each label before its range.");
    std::vector<Index> wanted = owners.numbers;
    while (wanted.size() < entries.size()) wanted.push_back(wanted.empty() ? 1 : wanted.back() + 1);
    if (wanted[0] != 0 && std::ranges::count(entries, 0, &RangeEntry::label) > 0)
        throw InputError(fmt::format("There is no {} 0: they count from 1.", owners.words[0]));
    const auto owner_text = [&](Index label) {
        return label >= 1 && label <= std::ssize(owners.names) ? quoted_answer(owners.names[label - 1])
                                                               : fmt::format("{} {}", owners.words.front(), label);
    };
    std::vector<RangeEntry> sorted;
    for (const Index label : std::span(wanted).first(entries.size())) {
        const auto count = std::ranges::count(entries, label, &RangeEntry::label);
        if (count > 1) refuse_ranges(fmt::format("There are {} ranges for {}.", count, owner_text(label)));
        if (count == 0)
            throw InputError(
                fmt::format("The question asks about {}, and no range has that label.", owner_text(label)));
        sorted.push_back(*std::ranges::find(entries, label, &RangeEntry::label));
    }
    entries = sorted;
}

}  // namespace

Reading<std::vector<Range>> read_ranges(std::string_view typed, Index ranges_wanted, const RangeOwners& owners) {
    return reading_or_problem([&]() -> Reading<std::vector<Range>> {
        const std::string plain(without_hedge(plain_answer(typed)));
        std::vector<AnswerToken> tokens = range_tokens(plain, owners);
        if (ranges_wanted == 1) tokens = with_thousands_joined(tokens);
        std::vector<RangeEntry> entries = RangeScanner(std::move(tokens), owners).entries();
        if (ranges_wanted == 1) join_two_ends(entries, plain.find('{') != std::string::npos);
        settle_ands(entries);
        entries = with_lists_joined(entries, ranges_wanted);
        sort_by_labels(entries, owners);
        std::vector<Range> ranges;
        for (const RangeEntry& entry : entries) ranges.push_back(entry.range);
        return {ranges, ranges_text(ranges)};
    });
}

std::string ranges_text(const std::vector<Range>& ranges) {
    std::vector<std::string> pieces;
    for (const Range& range : ranges) {
        pieces.push_back(range.size == 1 ? std::to_string(range.first)
                                         : fmt::format("{}–{}", range.first, range.last()));
    }
    const bool any_alone = std::any_of(ranges.begin(), ranges.end(), [](Range range) { return range.size == 1; });
    return joined(pieces, any_alone ? "; " : ", ");
}

}  // namespace blockscope
