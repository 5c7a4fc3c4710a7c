#include "app/course/answers/number_labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool drop_ending(std::string& text, std::string_view ending) {
    if (ending.empty() || text.size() <= ending.size() || !text.ends_with(ending)) return false;
    const std::string_view rest = std::string_view(text).substr(0, text.size() - ending.size());
    if (is_word_byte(rest.back()) && is_word_byte(ending[0])) return false;
    text = std::string(trimmed(rest));
    return true;
}

std::string last_word_of(std::string_view text) {
    return {std::find_if_not(text.rbegin(), text.rend(), is_word_byte).base(), text.end()};
}

/// Takes "per token", "/token" or "for each token" off the end, and gives its noun. Empty if there is none.
std::string take_rate(std::string& text) {
    std::string rest = text;
    const std::string word = last_word_of(rest);
    if (!drop_ending(rest, word)) return "";
    std::string noun = drop_ending(rest, "forward") ? "call" : noun_of(word);
    const auto drops = [&](std::string_view lead) { return drop_ending(rest, lead); };
    constexpr std::array leads{"/", "for each", "for every", "for one", "on each", "in each", "a"};
    if (!drops("per") && !(is_model_part(noun) && std::ranges::any_of(leads, drops))) return "";
    text = rest;
    return noun;
}

/// Drops the name of what is counted, and says whether it was there.
bool drop_unit_noun(std::string& text, const std::string& noun) {
    std::vector<std::string> spellings{noun, with_replaced(noun, "-", " "), with_replaced(noun, "-", "")};
    if (noun.find(" per ") == std::string::npos) spellings.push_back(noun.substr(noun.rfind(' ') + 1));
    if (noun.ends_with("parameters")) spellings.insert(spellings.end(), {"params", "weights"});
    if (noun.ends_with("columns")) spellings.emplace_back("cols");
    return std::any_of(spellings.begin(), spellings.end(), [&](std::string_view plural) {
        return drop_ending(text, plural) ||
               (plural.ends_with('s') && drop_ending(text, plural.substr(0, plural.size() - 1))) ||
               (plural.ends_with("sses") && drop_ending(text, plural.substr(0, plural.size() - 2)));
    });
}

/// The same where there is no unit, so that the question's words must tell.
bool drop_asked_noun(std::string& text, const Asked& asked) {
    const std::string word = last_word_of(text);
    if (!word.empty() && (has_word(asked.counts, noun_of(word)) || word == asked.which)) return drop_ending(text, word);
    // A ratio: "1.5×".
    return drop_ending(text, "times") || drop_ending(text, "x") || drop_ending(text, "*");
}

/// "11" from "head 11", where the question is "Which head…?"
std::string without_which(const std::string& text, const Asked& asked) {
    const std::vector<AnswerToken> tokens = answer_tokens(text);
    if (asked.which.empty() || tokens.size() < 2) return text;
    const std::string noun = noun_of(tokens[0].text);
    if (noun != asked.which && !(noun == "h" && asked.which == "head")) {
        if (!is_model_part(noun) && !is_model_part(noun_of(tokens.back().text))) return text;
        if (tokens.back().text == asked.which) return text;
        throw InputError(fmt::format("The question asks which {}. Type its number.", asked.which));
    }
    std::string_view rest = trimmed(std::string_view(text).substr(tokens[0].text.size()));
    for (const std::string_view sign : {"#", "number", "no."}) {
        if (rest.starts_with(sign)) rest = trimmed(rest.substr(sign.size()));
    }
    // The dash of "head-2" is no minus sign, and that of "head -2" may be one.
    return std::string(tokens[1].text == "-" && !tokens[1].after_space ? rest.substr(1) : rest);
}

}  // namespace

std::string unit_without_rate(std::string_view unit) {
    std::string name = with_replaced(folded_text(unit), "per cent", "%");
    for (const std::string_view ending : {"in total", "in all", "total", "per token", "/token", "/ token", "per layer",
                                          "per block", "per pass", "per head", "per device", "of memory", "of cache"}) {
        drop_ending(name, ending);
    }
    return name;
}

BareAmount without_labels(std::string text, const NumberForm& form, AnswerUnit::Measure measure) {
    text = with_replaced(std::move(text), "per cent", "%");
    std::vector<std::string> rates = form.asked.per;
    for (std::string unit = folded_text(form.unit); !rates.emplace_back(take_rate(unit)).empty();) {
    }
    const std::string noun = unit_without_rate(form.unit);
    const bool counting = measure == AnswerUnit::Measure::Count;
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        if (counting && drop_unit_noun(text, noun)) return {text, true};
        for (const std::string_view ending : {"in total", "in all", "total", "altogether"}) drop_ending(text, ending);
        for (const std::string_view ending : {"of memory", "of cache", "of kv cache"}) {
            if (measure == AnswerUnit::Measure::Size) drop_ending(text, ending);
        }
        if (const std::string rate = take_rate(text); !rate.empty() && !has_word(rates, rate)) {
            throw InputError(fmt::format(
                "The question does not ask for an amount per {}. Type the amount that it asks for, without that.",
                rate));
        }
    }
    if (!form.unit.empty()) return {text};
    text = without_which(text, form.asked);
    const bool named = drop_asked_noun(text, form.asked);
    return {text, named};
}

}  // namespace blockscope
