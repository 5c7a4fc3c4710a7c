#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace blockscope {

/// The words of an option, or of what was typed to pick one. Articles and punctuation are left out. A number keeps its
/// sign and its decimals, and a sign such as "+", "<" or "!" is a word.
class OptionWords {
public:
    /// From folded text.
    explicit OptionWords(std::string_view plain);

    bool has(std::string_view word) const;
    bool differs_only_in_numbers(const OptionWords& other) const;

    // Whether these typed words pick the option, from the strictest test to the loosest.
    bool is_all_of(const OptionWords& option) const;
    /// "No" for "No, it never does".
    bool is_verdict_of(const OptionWords& option) const;
    /// Each word is one of the option's, or its first letters, and together they do not turn its sense around.
    bool is_part_of(const OptionWords& option) const;

private:
    bool is_denial() const;
    bool may_be_about(const OptionWords& option) const;

    std::vector<std::string> words_;
    /// A leading "a" could be the letter of the first option.
    bool starts_with_a_ = false;
    bool has_article_ = false;
    /// "No, …" denies the question, and not the word that follows.
    bool starts_with_verdict_ = false;
};

}  // namespace blockscope
