#include "engine/train/tasks/english/lexicon.h"

#include <algorithm>

#include "engine/base/text.h"

namespace blockscope::english {
namespace {

constexpr std::array<std::span<const Word>, 7> word_kinds{first_names, creatures, things,   colours,
                                                          places,      moods,     positions};

constexpr std::string_view grammar_words =
    ". the a an and to at with because so but then now too back home one day end she he her him they it is are was "
    "were has went took gave met showed liked thanked played wanted play sad";

std::ptrdiff_t place_among(Word word, std::span<const Word> kind) {
    return std::ranges::find(kind, word) - kind.begin();
}

}  // namespace

Words all_words() {
    Words words = split(grammar_words, " ");
    for (const std::span<const Word> kind : word_kinds) words.insert(words.end(), kind.begin(), kind.end());
    return words;
}

bool is_one_of(Word word, std::span<const Word> kind) {
    return place_among(word, kind) < std::ssize(kind);
}

std::span<const Word> kind_of(Word word) {
    for (const std::span<const Word> kind : word_kinds) {
        if (is_one_of(word, kind)) return kind;
    }
    return {};
}

bool is_plural(Word creature) {
    return place_among(creature, creatures) % 2 == 1;
}

bool is_animal(Word creature) {
    return place_among(creature, creatures) < place_among("girl", creatures);
}

Word verb_for(Word creature) {
    return is_plural(creature) ? "are" : "is";
}

Word subject_pronoun(Word name) {
    return place_among(name, first_names) < std::ssize(first_names) / 2 ? "she" : "he";
}

Word object_pronoun(Word name) {
    return subject_pronoun(name) == "she" ? "her" : "him";
}

}  // namespace blockscope::english
