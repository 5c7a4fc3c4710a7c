#pragma once

#include <limits>
#include <map>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "engine/text/pattern.h"
#include "engine/text/vocabulary.h"

namespace blockscope {

/// A token that is found in the text whole, before the rest is cut: "<|endoftext|>", or a run of spaces.
struct AddedToken {
    std::string text;
    Index id = 0;
    /// It is looked for after the text is composed, not before.
    bool normalised = false;
    bool takes_blanks_before = false;
    bool takes_blanks_after = false;
};

struct LeadingSpace {};
struct SpellBytes {};
/// One step on the way from text to the words that merges work within.
using WordStep = std::variant<Pattern, LeadingSpace, SpellBytes>;

struct Merge {
    /// The lowest goes first.
    Index rank = 0;
    Index id = 0;
};

/// Watches the merges of one prompt, which are made word by word from the left.
struct MergeLog {
    struct Entry {
        Index left = 0;
        Index right = 0;
        Merge merge;
        /// The joined token's place in the prompt.
        Range bytes;
    };

    /// No more merges than this are made.
    Index limit = std::numeric_limits<Index>::max();
    std::vector<Entry> made;
};

/// Byte-level byte-pair encoding. engine/formats/tokenizer_files.h reads one.
struct Tokenizer {
    std::vector<AddedToken> added;
    /// The text is put into Unicode's normal form C.
    bool composes = false;
    std::vector<WordStep> steps;
    /// By the token as its file spells it.
    std::unordered_map<std::string, Index> ids;
    std::map<std::pair<Index, Index>, Merge> merges;
    /// A word that is itself a token skips the merges.
    bool prefers_whole_words = false;
    /// Tokens that stand round every prompt.
    std::vector<Index> opening;
    std::vector<Index> closing;
    /// By id. Empty for an id that has no token.
    std::vector<std::string> bytes;

    /// The pieces cover the prompt in order. One may hold part of a character, or, if it was not typed, no bytes.
    std::vector<Piece> cut(std::string_view prompt, MergeLog& log) const;
    std::vector<Piece> cut(std::string_view prompt) const {
        MergeLog log;
        return cut(prompt, log);
    }
};

}  // namespace blockscope
