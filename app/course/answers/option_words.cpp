#include "app/course/answers/option_words.h"

#include <algorithm>

#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_denying_word(std::string_view word) {
    return is_among(word, {"no", "not", "never", "nothing", "none", "neither", "nor", "non", "without"});
}

/// "-" and "/" are punctuation beside a word, and arithmetic between symbols.
bool is_punctuation(const std::vector<AnswerToken>& tokens, std::size_t at) {
    const std::string& mark = tokens[at].text;
    const bool last = at + 1 == tokens.size();
    if (is_among(mark, {"-", "/"})) {
        const auto is_long = [&](std::size_t other) {
            return tokens[other].is_word() && tokens[other].text.size() > 1;
        };
        return at > 0 && !last && (is_long(at - 1) || is_long(at + 1));
    }
    return is_among(mark, {",", ".", ";", ":", "'", "\"", "(", ")", "[", "]", "?", "_", "$", "`", "#"}) ||
           (mark == "!" && last && tokens[0].is_word());
}

/// Whether three of the places run backwards, as for "FFN before attention" against "attention before FFN". Two may
/// trade places, as in "parallel block" for "make the block parallel".
bool turns_around(const std::vector<std::size_t>& places) {
    for (auto middle = places.begin(); middle != places.end(); ++middle) {
        if (std::any_of(places.begin(), middle, [&](std::size_t place) { return place > *middle; }) &&
            std::any_of(middle, places.end(), [&](std::size_t place) { return place < *middle; }))
            return true;
    }
    return false;
}

}  // namespace

OptionWords::OptionWords(std::string_view plain) {
    const std::vector<AnswerToken> tokens =
        answer_tokens(with_replaced(with_replaced(std::string(plain), "cannot", "can not"), "n't", " not"));
    bool joins = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const AnswerToken& token = tokens[at];
        const AnswerToken next = at + 1 < tokens.size() ? tokens[at + 1] : AnswerToken{};
        const bool tied = joins && !token.after_space;
        const bool in_number =
            next.is_digits() && !next.after_space &&
            (token.text == "-" ? at == 0 || token.after_space
                               : tied && tokens[at - 1].is_digits() && is_among(token.text, {".", ",", "/"}));
        // The "a" of "a) both" and of "both or a" is a letter.
        const bool article = is_among(token.text, {"an", "the"}) ||
                             (token.text == "a" && next.after_space && (next.is_word() || next.is_digits()) &&
                              !is_among(next.text, {"a", "an", "the"}));
        joins = token.is_word() || token.is_digits() || in_number;
        if (joins && tied && !(token.text == "-" && in_number)) {
            words_.back() += token.text;
        } else if (article && (next.text.empty() || next.after_space)) {
            starts_with_a_ = starts_with_a_ || (at == 0 && token.text == "a");
            has_article_ = true;
            joins = false;
        } else if (joins || !is_punctuation(tokens, at)) {
            words_.push_back(token.text == "&" ? "and" : token.text == "~" ? "about" : token.text);
        }
    }
    starts_with_verdict_ = tokens.size() > 1 && is_among(tokens[1].text, {",", ":", ";", ".", "-"});
}

bool OptionWords::has(std::string_view word) const {
    return has_word(words_, word);
}

bool OptionWords::differs_only_in_numbers(const OptionWords& other) const {
    return words_ != other.words_ && std::ranges::equal(words_, other.words_, [](auto& a, auto& b) {
               return a == b || (is_ascii_digit(a[0]) && is_ascii_digit(b[0]));
           });
}

bool OptionWords::is_all_of(const OptionWords& option) const {
    return may_be_about(option) && words_ == option.words_;
}

bool OptionWords::is_verdict_of(const OptionWords& option) const {
    return may_be_about(option) && is_among(words_[0], {"yes", "no", "true", "false"}) &&
           words_.size() <= option.words_.size() && std::equal(words_.begin(), words_.end(), option.words_.begin());
}

bool OptionWords::is_part_of(const OptionWords& option) const {
    // "The same" must not pick "not the same".
    if (!may_be_about(option) || is_denial() != option.is_denial()) return false;
    const std::vector<std::string>& own = option.words_;
    std::vector<std::size_t> places;
    for (const std::string& word : words_) {
        const bool may_shorten = word.size() >= 3 && is_word_byte(word[0]) && !is_denying_word(word);
        // The nearest after the word before, or else the first. Each of the option's words serves once.
        const std::size_t start = places.empty() ? 0 : places.back() + 1;
        const std::size_t found_before = places.size();
        for (std::size_t step = 0; step < own.size() && places.size() == found_before; ++step) {
            const std::size_t place = (start + step) % own.size();
            const bool fits = own[place] == word || (may_shorten && own[place].starts_with(word));
            if (fits && std::ranges::count(places, place) == 0) places.push_back(place);
        }
        if (places.size() == found_before) return false;
    }
    // "No change" must not pick "No: the others change".
    for (std::size_t at = starts_with_verdict_ ? 1 : 0; at + 1 < words_.size(); ++at) {
        if (is_denying_word(words_[at]) && places[at + 1] != places[at] + 1) return false;
    }
    return !turns_around(places);
}

bool OptionWords::is_denial() const {
    return std::ranges::any_of(words_, is_denying_word);
}

bool OptionWords::may_be_about(const OptionWords& option) const {
    return !words_.empty() && (!starts_with_a_ || option.has_article_);
}

}  // namespace blockscope
