#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

/// The words of the toy English.
namespace blockscope::english {

using Word = std::string_view;
using Words = std::vector<Word>;

/// The first half are called "she", and the rest "he".
constexpr std::array<Word, 16> first_names{"Mary", "Anna", "Sara", "Lena", "Mei", "Zoe",  "Ada", "Nina",
                                           "John", "Tom",  "Ali",  "Ben",  "Wei", "Omar", "Leo", "Sam"};
/// Each singular is followed by its plural. The people come last.
constexpr std::array<Word, 24> creatures{"cat",   "cats",   "dog", "dogs",  "bird",    "birds",    "cow",    "cows",
                                         "horse", "horses", "fox", "foxes", "duck",    "ducks",    "frog",   "frogs",
                                         "girl",  "girls",  "boy", "boys",  "teacher", "teachers", "farmer", "farmers"};
constexpr std::array<Word, 8> things{"ball", "book", "cup", "hat", "key", "box", "apple", "kite"};
constexpr std::array<Word, 6> colours{"red", "blue", "green", "yellow", "black", "white"};
constexpr std::array<Word, 6> places{"park", "shop", "school", "garden", "river", "beach"};
constexpr std::array<Word, 3> moods{"happy", "tired", "hungry"};
constexpr std::array<Word, 2> positions{"near", "behind"};

/// In the order of their ids.
Words all_words();

/// The list above that holds the word; empty for a word of the grammar.
std::span<const Word> kind_of(Word word);
bool is_one_of(Word word, std::span<const Word> kind);

bool is_plural(Word creature);
bool is_animal(Word creature);
/// "is" or "are".
Word verb_for(Word creature);
/// "she" or "he", and "her" or "him".
Word subject_pronoun(Word name);
Word object_pronoun(Word name);

}  // namespace blockscope::english
