#include "app/course/answers/lead_in.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/course/answers/number_words.h"
#include "app/course/answers/typed_sum.h"
#include "app/course/answers/typed_text.h"
#include "app/course/answers/unit_words.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

using LeadTokens = std::vector<AnswerToken>;

/// Even where the question has such a word, it may turn a name into that of something else.
bool is_qualifying_word(std::string_view word) {
    return is_among(word, {"no",    "not",   "never",  "or",   "if",    "than", "without", "less",   "more",
                           "fewer", "least", "most",   "only", "per",   "each", "every",   "before", "other",
                           "under", "over",  "except", "half", "twice", "one",  "minus",   "times",  "but"});
}

bool is_symbol(const AnswerToken& token) {
    return token.text.size() == 1 && token.is_word();
}

/// "saved" and "savings" for "save", too.
bool has_word_like(const std::vector<std::string>& words, const std::string& typed) {
    const std::string noun = noun_of(typed);
    return !is_qualifying_word(typed) && std::ranges::any_of(words, [&](const std::string& word) {
        const std::size_t stem = word.size() - (word.ends_with('e') ? 1 : 0);
        return word == noun || (word.size() > 3 && noun.starts_with(word.substr(0, stem)) &&
                                is_among(noun.substr(stem), {"ed", "ing"}));
    });
}

bool is_name_word(const std::string& word, const Asked& asked) {
    if (is_among(word, {"the",   "my",     "its",   "of",     "final", "new",   "answer", "ans",    "result",
                        "total", "sum",    "value", "number", "num",   "count", "size",   "memory", "cost",
                        "flops", "output", "out",   "shape",  "prob",  "index", "kv"}))
        return true;
    const std::string noun = noun_of(word);
    if (noun == asked.which || has_word(asked.counts, noun) || has_word(asked.per, noun)) return true;
    // In "Which head owns column 5?", and in "How large is it at 8 tokens?", the second noun names a given.
    if (is_model_part(noun) || unit_named(word)) return false;
    const bool names_step = is_among(noun, {"logit", "score", "mean", "norm", "stream", "softmax", "dot", "product"});
    return has_word_like(names_step ? asked.words : asked.clause, word == "attn" ? "attention" : word);
}

/// "column 1" must be the question's own, and so must the 1 of "x[1]".
bool is_index_asked(const LeadTokens& tokens, std::size_t at, const Asked& asked) {
    if (at == 0) return false;
    const Index index = tokens[at].integer();
    const std::string noun = noun_of(tokens[at - 1].text);
    if (is_model_part(noun)) return std::ranges::count(numbers_after(asked.words, noun), index) > 0;
    const bool attached = !tokens[at].after_space || tokens[at - 1].text == ",";
    return attached && (has_word(asked.clause, tokens[at].text) || (index <= 1 && has_word(asked.clause, "first")));
}

bool is_operator(const AnswerToken& token) {
    return is_among(token.text, {"+", "-", "*", "/", "^", "times", "plus", "minus"});
}

bool is_function_in_working(std::string_view word) {
    return is_sum_function(word) || is_among(word, {"log", "dot", "softmax", "mean", "sum", "rms", "floor", "ceil",
                                                    "round", "int", "pow", "tensor"});
}

/// "2 bytes per token" is a step of the working if it is multiplied out.
bool is_rate_in_working(const LeadTokens& tokens, std::size_t at, const Asked& asked) {
    const std::string noun = noun_of(tokens[at].text);
    const auto is_same = [&](const AnswerToken& token) { return noun_of(token.text) == noun; };
    return !is_model_part(noun) || noun != tokens[at].text || has_word(asked.per, noun) ||
           std::ranges::count_if(tokens, is_same) > 1 ||
           std::any_of(tokens.begin() + static_cast<Index>(at), tokens.end(), [](const AnswerToken& token) {
               return is_among(token.text, {"*", "x", "times"});
           });
}

/// Arithmetic on numbers, on the question's quantities or on symbols. It is not marked: the result is.
bool is_working(const LeadTokens& tokens, const Asked& asked) {
    bool calculates = false;
    std::vector<std::string> unknowns;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const AnswerToken& token = tokens[at];
        const std::string before = at > 0 ? tokens[at - 1].text : "";
        const bool after_value = at > 0 && !is_operator(tokens[at - 1]) && !is_among(before, {"(", "[", ","});
        const bool last = at + 1 == tokens.size();
        if (is_operator(token) || (token.text == "x" && after_value && !last && !is_operator(tokens[at + 1]))) {
            if (last) return false;
            calculates = calculates || (at > 0 && before != "e");
        } else if (is_function_in_working(token.text)) {
            calculates = calculates || !last;
        } else if (token.is_word()) {
            const bool amount = is_number_word(token.text) || unit_named(token.text) || multiplier_named(token.text);
            const bool known = is_symbol(token) || is_model_part(noun_of(token.text)) || before == "_" ||
                               has_word_like(asked.words, token.text) || is_name_word(token.text, asked) ||
                               is_among(token.text, {"width", "dim", "seq", "vocab", "context"});
            const bool rate = is_among(before, {"/", "per"});
            if (!(amount || known || (token.text == "per" && !last)) ||
                (rate && !is_rate_in_working(tokens, at, asked)))
                return false;
            const bool labels_number = at > 0 && tokens[at - 1].is_digits() && !is_symbol(token);
            if (!labels_number && (is_symbol(token) || !amount)) unknowns.push_back(token.text);
        } else if (!token.is_digits() && !is_among(token.text, {"(", ")", "[", "]", ",", ".", "_", "'", "%", "@"})) {
            return false;
        }
    }
    // "2x = 12" says that the answer is 6.
    const bool equation =
        unknowns.size() == 1 && (is_among(unknowns[0], {"x", "y"}) || is_name_word(unknowns[0], asked));
    return calculates && !equation;
}

/// Where "cache: 12" or "the cache is 12" goes on after the name; 0 if the text does not start so.
std::size_t end_of_name(std::string_view text, const Asked& asked) {
    for (const std::string_view sign : {":", " is "}) {
        const std::size_t at = text.find(sign);
        if (at != std::string_view::npos && names_the_answer(text.substr(0, at), asked)) return at + sign.size();
    }
    return 0;
}

}  // namespace

std::string_view without_hedge(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view hedge :
             {"so", "i think", "i get", "i got", "maybe", "probably", "it is", "it's", "about", "around", "roughly",
              "approximately", "approx.", "approx", "circa", "ca.", "exactly"}) {
            if (!text.starts_with(hedge) || text.size() == hedge.size()) continue;
            if (hedge.ends_with('.') || !is_word_byte(text[hedge.size()])) text = trimmed(text.substr(hedge.size()));
        }
    }
    return text;
}

bool names_the_answer(std::string_view text, const Asked& asked) {
    const LeadTokens tokens = answer_tokens(text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const AnswerToken& token = tokens[at];
        const bool numbered = at + 1 < tokens.size() && tokens[at + 1].is_digits() && asked.which.empty();
        const bool in_word = at > 0 && at + 1 < tokens.size() && !token.after_space && !tokens[at + 1].after_space &&
                             tokens[at - 1].text.size() > 1 && tokens[at + 1].is_word();
        const bool fits = token.is_digits() ? is_index_asked(tokens, at, asked)
                          : token.is_word() ? is_symbol(token) || is_name_word(token.text, asked) ||
                                                  (numbered && is_model_part(noun_of(token.text)))
                                            : is_among(token.text, {"_", "'", ".", ",", "(", ")", "[", "]"}) ||
                                                  (token.text == "-" && in_word);
        const bool transposed = token.text == "t" && at > 0 && tokens[at - 1].text == ".";
        if (!fits || transposed) return false;
    }
    return !tokens.empty() && tokens[0].is_word();
}

StatedResult stated_result(std::string_view text, const Asked& asked) {
    text = without_hedge(text);
    text.remove_prefix(end_of_name(text, asked));
    StatedResult stated;
    for (std::size_t sign = text.find_first_of("=~"); sign != std::string_view::npos; sign = text.find_first_of("=~")) {
        const std::string_view part = without_hedge(trimmed(text.substr(0, sign)));
        text.remove_prefix(sign + 1);
        const LeadTokens tokens = answer_tokens(without_library_names(part));
        if (tokens.empty() || names_the_answer(part, asked) || is_working(tokens, asked)) continue;
        if (is_among(tokens.back().text, {"!", "<", ">", "/", "not"}))
            throw InputError("That is a comparison or a denial. Type the number itself.");
        stated.equals.emplace_back(part);
    }
    stated.result = without_hedge(trimmed(text));
    return stated;
}

}  // namespace blockscope
