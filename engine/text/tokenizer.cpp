#include "engine/text/tokenizer.h"

#include <algorithm>
#include <functional>
#include <queue>

#include "engine/base/text.h"
#include "engine/text/prompt_part.h"

namespace blockscope {
namespace {

bool is_white_space(char32_t character) {
    constexpr std::u32string_view others = U" \t\n\v\f\r\x85\u00A0\u1680\u2028\u2029\u202F\u205F\u3000";
    return others.find(character) != std::u32string_view::npos || (character >= 0x2000 && character <= 0x200A);
}

std::size_t past_blanks(std::string_view text, std::size_t at) {
    for (std::size_t next = at; at < text.size() && is_white_space(next_character(text, next));) at = next;
    return at;
}

/// A word's tokens while they merge. Each keeps its first slot, and a slot that was merged away has no id.
class Merger {
public:
    Merger(const Tokenizer& tokenizer, std::string_view word) : merges_(tokenizer.merges) {
        for (std::size_t end = 0; end < word.size();) {
            const std::size_t first = end;
            next_character(word, end);
            const auto found = tokenizer.ids.find(std::string(word.substr(first, end - first)));
            Piece piece{{static_cast<Index>(first), static_cast<Index>(end - first)}, std::nullopt};
            if (found != tokenizer.ids.end()) piece.id = found->second;
            slots_.push_back({piece, std::ssize(slots_) - 1, std::ssize(slots_) + 1});
        }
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

std::vector<PromptPart> words_of(const Tokenizer& tokenizer, const PromptPart& text) {
    std::vector<PromptPart> words{text};
    for (const WordStep& step : tokenizer.steps) {
        std::vector<PromptPart> next;
        for (const PromptPart& word : words) {
            if (const Pattern* pattern = std::get_if<Pattern>(&step)) {
                for (const Range part : pattern->isolate(word.text)) next.push_back(word.part(part));
            } else {
                next.push_back(std::holds_alternative<SpellBytes>(step) ? word.spelt() : word.with_leading_space());
            }
        }
        words = std::move(next);
    }
    return words;
}

void cut_into_words(const Tokenizer& tokenizer, const PromptPart& text, std::vector<Piece>& pieces, MergeLog& log) {
    for (const PromptPart& word : words_of(tokenizer, text)) {
        if (tokenizer.prefers_whole_words && tokenizer.ids.contains(word.text)) {
            pieces.push_back({word.origin({0, std::ssize(word.text)}), tokenizer.ids.at(word.text)});
            continue;
        }
        const std::size_t earlier = log.made.size();
        for (const Piece& piece : Merger(tokenizer, word.text).merged(log))
            pieces.push_back({word.origin(piece.bytes), piece.id});
        for (MergeLog::Entry& entry : std::span(log.made).subspan(earlier)) entry.bytes = word.origin(entry.bytes);
    }
}

const AddedToken* longest_added(const Tokenizer& tokenizer, bool normalised, std::string_view text) {
    const AddedToken* longest = nullptr;
    for (const AddedToken& token : tokenizer.added) {
        if (token.normalised != normalised || !text.starts_with(token.text)) continue;
        if (longest == nullptr || token.text.size() > longest->text.size()) longest = &token;
    }
    return longest;
}

/// Takes out the added tokens of one kind, and hands what lies between them to `cut_rest`.
void cut_at_added(const Tokenizer& tokenizer, bool normalised, const PromptPart& whole, std::vector<Piece>& pieces,
                  const std::function<void(const PromptPart&)>& cut_rest) {
    const std::string_view text = whole.text;
    const auto between = [](std::size_t first, std::size_t end) {
        return Range{static_cast<Index>(first), static_cast<Index>(end - first)};
    };
    std::size_t done = 0;
    std::size_t blanks_from = 0;
    for (std::size_t at = 0; at < text.size();) {
        const AddedToken* token = longest_added(tokenizer, normalised, text.substr(at));
        if (token == nullptr) {
            if (!is_white_space(next_character(text, at))) blanks_from = at;
            continue;
        }
        const std::size_t first = token->takes_blanks_before ? std::max(blanks_from, done) : at;
        blanks_from = at += token->text.size();
        if (first >= at) continue;
        if (first > done) cut_rest(whole.part(between(done, first)));
        // As in tokenizers, a token is found even among the blanks that the one before it took.
        if (first < done) pieces.back().bytes.size = whole.origins[first] - pieces.back().bytes.first;
        done = token->takes_blanks_after ? past_blanks(text, at) : at;
        pieces.push_back({whole.origin(between(first, done)), token->id});
    }
    if (done < text.size()) cut_rest(whole.part(between(done, text.size())));
}

}  // namespace

std::vector<Piece> Tokenizer::cut(std::string_view prompt, MergeLog& log) const {
    std::vector<Piece> pieces;
    for (const Index id : opening) pieces.push_back({{0, 0}, id});
    cut_at_added(*this, false, PromptPart::whole(prompt), pieces, [&](const PromptPart& typed) {
        cut_at_added(*this, true, composes ? typed.composed() : typed, pieces,
                     [&](const PromptPart& plain) { cut_into_words(*this, plain, pieces, log); });
    });
    for (const Index id : closing) pieces.push_back({{std::ssize(prompt), 0}, id});
    return pieces;
}

}  // namespace blockscope
