#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// How a prompt is cut into tokens. With `Ids` tokens have no names and the prompt is a list of numbers.
enum class Tokenization { Ids, Words, Characters, BytePairs };
constexpr std::array<std::string_view, 4> names(Tokenization /*tag*/) {
    return {"ids", "words", "characters", "byte-pairs"};
}

/// A stretch of the prompt, with its token if the vocabulary has one.
struct Piece {
    Range bytes;
    std::optional<Index> id;
};

struct Tokenizer;

struct Vocabulary {
    Tokenization tokenization = Tokenization::Ids;
    /// By id; empty with `Ids` and `BytePairs`.
    std::vector<std::string> tokens;
    /// With `BytePairs` only. Copies share it, and vocabularies are equal only if they do.
    std::shared_ptr<const Tokenizer> tokenizer;
    /// For a checkpoint whose tokenizer cannot be used: sentences that tell the user why it takes ids.
    std::string why_ids;

    /// Too many to take in at a glance.
    bool has_many_words() const;
    /// Letter case counts only where the vocabulary tells the cases apart. Words may be run together: "10=", "park.".
    /// With `BytePairs` a piece may hold part of a character, or no bytes at all: show label(), not the prompt's bytes.
    std::vector<Piece> cut(std::string_view prompt) const;
    /// Throws an InputError that names the first unknown token and lists the vocabulary or its nearest words.
    std::vector<Index> encode(std::string_view prompt) const;
    std::string decode(std::span<const Index> ids) const;
    /// What to type for these ids: their text without the tokens, such as "<s>", that encode() puts round a prompt.
    std::string typed_text(std::span<const Index> ids) const;
    /// A token as it is shown on its own: blanks become visible signs.
    std::string label(Index id) const;
    /// Up to `max` ids below `ids`, the model's count of them. First comes the id that `query` is the number of, then
    /// the tokens that equal it, start with it and contain it, whatever their blanks and the case of A to Z.
    std::vector<Index> search(std::string_view query, Index ids, Index max) const;

    bool operator==(const Vocabulary&) const = default;
};

}  // namespace blockscope
