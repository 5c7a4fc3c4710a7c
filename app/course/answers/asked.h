#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// What a question says about its answer. A word that is typed beside an answer is passed over only if it repeats this.
/// All words are in the form that noun_of() gives.
struct Asked {
    /// The words, numbers and marks of the whole question, and of the clause that asks.
    std::vector<std::string> words;
    std::vector<std::string> clause;
    /// "row", for "How many rows…?"
    std::vector<std::string> counts;
    /// "token", for "What does one token cost?"
    std::vector<std::string> per;
    /// "head", for "Which head…?"
    std::string which;
};

/// `question` is plain text.
Asked asked_in(std::string_view question);

/// One form of a folded word for its plural and its synonyms: "layer" for "blocks".
std::string noun_of(std::string_view word);
/// Whether an amount can be given for each of these: "token", "layer", "device".
bool is_model_part(std::string_view noun);

/// 2 and 3, where `words` have "head 2 and head 3" or "heads 2 and 3".
std::vector<Index> numbers_after(const std::vector<std::string>& words, std::string_view noun);

}  // namespace blockscope
