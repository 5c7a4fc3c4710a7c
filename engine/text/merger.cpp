#include "engine/text/merger.h"

#include <functional>
#include <queue>
#include <utility>

#include "engine/base/text.h"
#include "engine/text/spelling.h"

namespace blockscope {
namespace {

/// Empty unless every byte has a token.
std::vector<Index> fallback_ids(const Tokenizer& tokenizer, std::string_view character) {
    if (!tokenizer.falls_back_on_bytes) return {};
    std::vector<Index> ids;
    for (const char byte : character) {
        const auto found = tokenizer.ids.find(byte_token(byte));
        if (found == tokenizer.ids.end()) return {};
        ids.push_back(found->second);
    }
    return ids;
}

std::vector<Piece> unmerged_pieces(const Tokenizer& tokenizer, std::string_view word) {
    std::vector<Piece> pieces;
    const auto add = [&](Index size, std::optional<Index> id) {
        pieces.push_back({{pieces.empty() ? 0 : pieces.back().bytes.end(), size}, id});
    };
    Index unknown_bytes = 0;
    const auto end_unknown = [&] {
        if (unknown_bytes > 0) add(std::exchange(unknown_bytes, 0), tokenizer.unknown);
    };
    for (std::size_t end = 0; end < word.size();) {
        const std::size_t first = end;
        next_character(word, end);
        const std::string character(word.substr(first, end - first));
        if (const auto found = tokenizer.ids.find(character); found != tokenizer.ids.end()) {
            end_unknown();
            add(std::ssize(character), found->second);
        } else if (const std::vector<Index> bytes = fallback_ids(tokenizer, character); !bytes.empty()) {
            // As in tokenizers, these do not end an unknown run, whose token therefore comes after them.
            for (const Index id : bytes) add(1, id);
        } else if (tokenizer.unknown) {
            if (!tokenizer.fuses_unknown) end_unknown();
            unknown_bytes += std::ssize(character);
        } else {
            add(std::ssize(character), std::nullopt);
        }
    }
    end_unknown();
    return pieces;
}

/// A word's tokens while they merge. Each keeps its first slot, and a slot that was merged away has no id.
class Merger {
public:
    Merger(const Tokenizer& tokenizer, std::string_view word) : merges_(tokenizer.merges) {
        for (const Piece& piece : unmerged_pieces(tokenizer, word))
            slots_.push_back({piece, std::ssize(slots_) - 1, std::ssize(slots_) + 1});
    }

    std::vector<Piece> merged(MergeLog& log) {
        for (Index left = 0; left < std::ssize(slots_); ++left) offer(left);
        while (!offers_.empty() && std::ssize(log.made) < log.limit) {
            const auto [rank, left] = offers_.top();
            offers_.pop();
            // An offer lapses when either of its tokens merges with another first.
            const Merge* merge = merge_at(left);
            if (merge == nullptr || merge->rank != rank) continue;
            log.made.push_back({slots_[left].piece.id.value(), slots_[slots_[left].next].piece.id.value(), *merge});
            join(left, merge->id);
            log.made.back().bytes = slots_[left].piece.bytes;
        }
        std::vector<Piece> pieces;
        for (Index at = 0; at < std::ssize(slots_); at = slots_[at].next) pieces.push_back(slots_[at].piece);
        return pieces;
    }

private:
    struct Slot {
        Piece piece;
        Index previous;
        Index next;
    };
    /// Rank, then left slot: of equal pairs the leftmost merges first.
    using Offer = std::pair<Index, Index>;

    const Merge* merge_at(Index left) const {
        if (left < 0 || slots_[left].next == std::ssize(slots_)) return nullptr;
        const auto found =
            merges_.find({slots_[left].piece.id.value_or(-1), slots_[slots_[left].next].piece.id.value_or(-1)});
        return found == merges_.end() ? nullptr : &found->second;
    }

    void offer(Index left) {
        if (const Merge* merge = merge_at(left)) offers_.emplace(merge->rank, left);
    }

    void join(Index left, Index id) {
        Slot& kept = slots_[left];
        Slot& gone = slots_[kept.next];
        kept.piece = {{kept.piece.bytes.first, kept.piece.bytes.size + gone.piece.bytes.size}, id};
        kept.next = gone.next;
        gone.piece.id.reset();
        if (kept.next < std::ssize(slots_)) slots_[kept.next].previous = left;
        offer(kept.previous);
        offer(left);
    }

    const decltype(Tokenizer::merges)& merges_;
    std::vector<Slot> slots_;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
};

}  // namespace

std::vector<Piece> merge_word(const Tokenizer& tokenizer, std::string_view word, MergeLog& log) {
    return Merger(tokenizer, word).merged(log);
}

}  // namespace blockscope
