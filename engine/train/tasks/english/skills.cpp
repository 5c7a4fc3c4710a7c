#include "engine/train/tasks/english/skills.h"

#include <algorithm>
#include <string>

namespace blockscope::english {
namespace {

using Sentence = std::span<const Word>;

/// Takes the last sentence off the text, finished or not, and gives it without its full stop or a leading "one day".
Sentence cut_last_sentence(std::span<const Word>& text) {
    std::size_t first = text.size();
    while (first > 0 && text[first - 1] != ".") --first;
    const Sentence sentence = text.subspan(first);
    text = text.first(first > 0 ? first - 1 : 0);
    return sentence.size() >= 2 && sentence[0] == "one" && sentence[1] == "day" ? sentence.subspan(2) : sentence;
}

/// "NAME gave a THING to": the sentence with its colours left out, and its nouns replaced by their kinds.
std::string form_of(Sentence sentence) {
    std::string form;
    for (Word word : sentence) {
        if (is_one_of(word, colours)) continue;
        if (is_one_of(word, first_names)) word = "NAME";
        if (is_one_of(word, creatures)) word = "CREATURE";
        if (is_one_of(word, things)) word = "THING";
        if (is_one_of(word, places)) word = "PLACE";
        form.append(form.empty() ? "" : " ").append(word == "an" ? "a" : word == "behind" ? "near" : word);
    }
    return form;
}

std::optional<Question> other_name(Sentence outing, Word giver) {
    if (form_of(outing) != "NAME and NAME went to the PLACE" || (outing[0] == giver) == (outing[2] == giver))
        return std::nullopt;
    return Question{Skill::OtherName, outing[outing[0] == giver ? 2 : 0]};
}

/// The one thing of this colour in the latest sentence that says what somebody has.
std::optional<Question> thing_of_colour(std::span<const Word> before, Word colour) {
    while (!before.empty()) {
        const Sentence sentence = cut_last_sentence(before);
        if (!form_of(sentence).starts_with("NAME has a THING")) continue;
        const auto named = std::ranges::find(sentence, colour);
        if (std::ranges::count(sentence, colour) != 1 || named + 1 == sentence.end() || !is_one_of(named[1], things))
            break;
        return Question{Skill::Repeat, named[1]};
    }
    return std::nullopt;
}

}  // namespace

std::optional<Question> question_after(std::span<const Word> text) {
    const Sentence sentence = cut_last_sentence(text);
    if (sentence.empty()) return std::nullopt;
    const std::string form = form_of(sentence);
    if (is_one_of(sentence.back(), colours)) {
        const bool takes = form.starts_with("NAME took the") && (form == "NAME took the" || form.ends_with("and the"));
        return takes ? thing_of_colour(text, sentence.back()) : std::nullopt;
    }
    if (form == "the CREATURE near the CREATURE") {
        const auto subject = std::ranges::find_first_of(sentence, creatures);
        return Question{Skill::Agreement, verb_for(*subject)};
    }
    if (!is_one_of(sentence[0], first_names)) return std::nullopt;
    if (form == "NAME took the THING to the PLACE because")
        return Question{Skill::Pronoun, subject_pronoun(sentence[0])};
    if (form == "NAME gave a THING to") return other_name(cut_last_sentence(text), sentence[0]);
    return std::nullopt;
}

}  // namespace blockscope::english
