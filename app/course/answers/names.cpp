#include "app/course/answers/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string name_word(std::string word) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 18> short_forms{{{"attention", "attn"},
                                                                                         {"stream", "resid"},
                                                                                         {"output", "out"},
                                                                                         {"input", "in"},
                                                                                         {"residual", "resid"},
                                                                                         {"mlp", "ffn"},
                                                                                         {"query", "q"},
                                                                                         {"querie", "q"},
                                                                                         {"key", "k"},
                                                                                         {"value", "v"},
                                                                                         {"embedding", "embed"},
                                                                                         {"activation", "act"},
                                                                                         {"l", "layer"},
                                                                                         {"block", "layer"},
                                                                                         {"p", "pass"},
                                                                                         {"loop", "pass"},
                                                                                         {"h", "head"},
                                                                                         {"layernorm", "norm"}}};
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
    for (const auto& [spelt_out, short_form] : short_forms) {
        if (word == spelt_out) return std::string(short_form);
    }
    return word;
}

/// Whether this mark only parts words. "!", a leading minus or a stray prime would say something more.
bool is_name_mark(const std::vector<AnswerToken>& tokens, std::size_t at) {
    const std::string& mark = tokens[at].text;
    const bool inside = at > 0 && at + 1 < tokens.size();
    if (mark == "'") return inside && (tokens[at + 1].text == "s" || tokens[at - 1].text.ends_with('s'));
    return is_among(mark, {".", "_", ",", ":", "(", ")", "[", "]"}) || (inside && is_among(mark, {"-", "/", "*", ">"}));
}

/// A number or a prime stays with the word before it: "layer2", "x'".
std::multiset<std::string> name_words(const std::string& plain) {
    const std::vector<AnswerToken> tokens =
        answer_tokens(with_replaced(with_replaced(plain, "rms norm", "rmsnorm"), "layer norm", "layernorm"));
    std::vector<std::string> words;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const AnswerToken& token = tokens[at];
        const std::string word = name_word(token.text);
        const std::string before = words.empty() ? "" : words.back();
        // In "the FFN in layer 2", "in" is no part of the name.
        const bool preposition = token.text == "in" && token.after_space && at + 1 < tokens.size() &&
                                 is_among(name_word(tokens[at + 1].text),
                                          {"the", "layer", "pass", "device", "head", "attn", "ffn", "prelude", "coda"});
        if (token.is_digits() && !before.empty() && is_word_byte(before.back())) {
            words.back() += token.text;
        } else if (before == "x" && is_among(token.text, {"'", "prime"})) {
            words.back() += "'";
        } else if (token.is_digits() || token.is_word()) {
            const bool filler =
                is_among(token.text, {"the", "of", "s", "box"}) || (word == "resid" && has_word(words, word));
            if (!filler && !preposition) words.push_back(word);
        } else if (!is_name_mark(tokens, at)) {
            words.push_back(token.text);
        }
    }
    return {words.begin(), words.end()};
}

/// The names with exactly these words; failing that, with a pass or layer besides; failing that, with any besides.
std::vector<std::string> names_that_fit(const std::string& plain, const std::vector<std::string>& names) {
    const std::multiset<std::string> typed = name_words(plain);
    std::map<int, std::vector<std::string>> by_distance;
    for (const std::string& name : std::set(names.begin(), names.end())) {
        const std::string folded = folded_text(name);
        if (folded == plain) return {name};
        const std::multiset<std::string> own = name_words(folded);
        if (typed.empty() || !std::includes(own.begin(), own.end(), typed.begin(), typed.end())) continue;
        const bool only_place = std::all_of(own.begin(), own.end(), [&](const std::string& word) {
            return typed.contains(word) || word.starts_with("pass") || word.starts_with("layer");
        });
        by_distance[own == typed ? 0 : only_place ? 1 : 2].push_back(name);
    }
    return by_distance.empty() ? std::vector<std::string>{} : by_distance.begin()->second;
}

/// One name for each tensor that has the label.
std::vector<std::string> labels_that_fit(const std::string& plain, const std::vector<BoxLabel>& labels) {
    const std::multiset<std::string> typed = name_words(plain);
    // Those on show come first, and then those whose label leaves the fewest words over.
    std::map<std::pair<bool, std::size_t>, std::map<Index, std::string>> by_distance;
    for (const BoxLabel& label : labels) {
        const std::multiset<std::string> own = name_words(folded_text(label.text));
        if (own.empty() || !std::ranges::includes(typed, own)) continue;
        std::multiset<std::string> known = name_words(folded_text(label.name));
        known.insert(own.begin(), own.end());
        if (std::ranges::includes(known, typed))
            by_distance[{!label.on_show, typed.size() - own.size()}].emplace(label.tensor, label.name);
    }
    std::vector<std::string> found;
    if (by_distance.empty()) return found;
    for (const auto& entry : by_distance.begin()->second) found.push_back(entry.second);
    return found;
}

std::string name_meant(std::string plain, const std::vector<std::string>& names, const std::vector<BoxLabel>& labels) {
    if (plain.size() > 2 && plain.front() == plain.back() && is_among(plain.substr(0, 1), {"'", "`"}))
        plain = plain.substr(1, plain.size() - 2);
    std::vector<std::string> found = names_that_fit(plain, names);
    if (found.size() != 1) {
        if (std::vector<std::string> boxes = labels_that_fit(plain, labels); !boxes.empty()) found = std::move(boxes);
    }
    if (found.empty()) {
        throw InputError(fmt::format("Nothing here is called {}.{}", quoted_answer(plain), did_you_mean(plain, names)));
    }
    if (found.size() == 1) return found[0];
    if (const Index others = std::ssize(found) - 3; others > 1) {
        found.resize(3);
        found.push_back(counted(others, "other"));
    }
    throw InputError(fmt::format("{} could mean {}. Say which.", quoted_answer(plain), listed(found)));
}

}  // namespace

Reading<std::string> read_node_name(std::string_view typed, const std::vector<std::string>& names,
                                    const std::vector<BoxLabel>& labels) {
    return reading_or_problem([&]() -> Reading<std::string> {
        const std::string name = name_meant(plain_answer(typed), names, labels);
        return {name, name};
    });
}

}  // namespace blockscope
