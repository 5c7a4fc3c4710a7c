#pragma once

#include <limits>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/text/vocabulary.h"
#include "engine/text/word_steps.h"

namespace blockscope {

/// A token that is found in the text whole, before the rest is cut: "<|endoftext|>", or a run of spaces.
struct AddedToken {
    std::string text;
    Index id = 0;
    /// It is looked for after the text is normalised, not before.
    bool normalised = false;
    bool takes_blanks_before = false;
    bool takes_blanks_after = false;
};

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

/// Byte-pair encoding, of bytes or of characters. engine/formats/tokenizer_files.h reads one.
struct Tokenizer {
    /// Sorted by `normalised`, then by text.
    std::vector<AddedToken> added;
    Normaliser normaliser;
    std::vector<WordStep> steps;
    /// By the token as its file spells it.
    std::unordered_map<std::string, Index> ids;
    std::map<std::pair<Index, Index>, Merge> merges;
    /// A word that is itself a token skips the merges.
    bool prefers_whole_words = false;
    /// A character that has no token becomes the tokens of its bytes or, failing that, `unknown`.
    bool falls_back_on_bytes = false;
    std::optional<Index> unknown;
    /// A run of such characters is one `unknown`.
    bool fuses_unknown = false;
    /// Tokens that stand round every prompt.
    std::vector<Index> opening;
    std::vector<Index> closing;
    /// By id. Empty for an id that has no token.
    std::vector<std::string> bytes;
    /// The ids of "<0x00>" to "<0xFF>", where those are decoded as bytes.
    std::set<Index> byte_tokens;
    /// Decoding takes one space off the start of the text.
    bool strips_leading_space = false;

    /// Merges start from bytes, not from characters.
    bool is_byte_level() const;
    /// Otherwise merges run over all the text between added tokens.
    bool cuts_words() const;
    /// A byte token whose character has a token of its own, so that no text is cut into it.
    bool is_spare_byte(Index id) const;

    /// The pieces cover the prompt in order, but for what `OnlyMatches` drops. One may hold part of a character, or, if
    /// it was not typed, no bytes.
    std::vector<Piece> cut(std::string_view prompt, MergeLog& log) const;
    std::vector<Piece> cut(std::string_view prompt) const {
        MergeLog log;
        return cut(prompt, log);
    }
    /// Valid UTF-8. An id that has no token is skipped.
    std::string decode(std::span<const Index> tokens) const;
};

}  // namespace blockscope
