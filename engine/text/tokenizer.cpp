#include "engine/text/tokenizer.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "engine/base/text.h"
#include "engine/text/merger.h"
#include "engine/text/spelling.h"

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

void cut_into_words(const Tokenizer& tokenizer, const PromptPart& text, std::vector<Piece>& pieces, MergeLog& log) {
    for (const PromptPart& word : words_of(text, tokenizer.steps)) {
        if (tokenizer.prefers_whole_words && tokenizer.ids.contains(word.text)) {
            pieces.push_back({word.origin({0, std::ssize(word.text)}), tokenizer.ids.at(word.text)});
            continue;
        }
        const std::size_t earlier = log.made.size();
        for (const Piece& piece : merge_word(tokenizer, word.text, log))
            pieces.push_back({word.origin(piece.bytes), piece.id});
        for (MergeLog::Entry& entry : std::span(log.made).subspan(earlier)) entry.bytes = word.origin(entry.bytes);
    }
}

/// Narrows the sorted tokens byte by byte, since Gemma 3 has thousands.
const AddedToken* longest_added(std::span<const AddedToken> tokens, std::string_view text) {
    const AddedToken* longest = nullptr;
    for (std::size_t at = 0; at < text.size() && !tokens.empty(); ++at) {
        const auto byte_of = [&](const AddedToken& token) { return std::string_view(token.text).substr(at, 1); };
        const std::string_view byte = text.substr(at, 1);
        tokens = {std::ranges::lower_bound(tokens, byte, {}, byte_of),
                  std::ranges::upper_bound(tokens, byte, {}, byte_of)};
        if (!tokens.empty() && tokens.front().text.size() == at + 1) longest = &tokens.front();
    }
    return longest;
}

/// Takes out the added tokens of one kind, and hands what lies between them to `cut_rest`.
void cut_at_added(const Tokenizer& tokenizer, bool normalised, const PromptPart& whole, std::vector<Piece>& pieces,
                  const std::function<void(const PromptPart&)>& cut_rest) {
    const std::string_view text = whole.text;
    const std::span kind(std::ranges::lower_bound(tokenizer.added, normalised, {}, &AddedToken::normalised),
                         std::ranges::upper_bound(tokenizer.added, normalised, {}, &AddedToken::normalised));
    const auto between = [](std::size_t first, std::size_t end) {
        return Range{static_cast<Index>(first), static_cast<Index>(end - first)};
    };
    std::size_t done = 0;
    std::size_t blanks_from = 0;
    for (std::size_t at = 0; at < text.size();) {
        const AddedToken* token = longest_added(kind, text.substr(at));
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

template <class Step>
bool has_word_step(const Tokenizer& tokenizer) {
    return std::ranges::any_of(tokenizer.steps,
                               [](const WordStep& step) { return std::holds_alternative<Step>(step); });
}

/// As in tokenizers, one fault in a run of byte tokens spoils all of it.
std::string text_of_byte_run(const std::string& run) {
    if (is_utf8(run)) return run;
    std::string text;
    for (std::size_t count = 0; count < run.size(); ++count) text += "\uFFFD";
    return text;
}

}  // namespace

bool Tokenizer::is_byte_level() const {
    return has_word_step<SpellBytes>(*this);
}

bool Tokenizer::cuts_words() const {
    return has_word_step<Pattern>(*this) || has_word_step<OnlyMatches>(*this);
}

bool Tokenizer::is_spare_byte(Index id) const {
    return byte_tokens.contains(id) && ids.contains(bytes[id] == " " ? std::string(space_mark) : bytes[id]);
}

std::vector<Piece> Tokenizer::cut(std::string_view prompt, MergeLog& log) const {
    std::vector<Piece> pieces;
    for (const Index id : opening) pieces.push_back({{0, 0}, id});
    cut_at_added(*this, false, PromptPart::whole(prompt), pieces, [&](const PromptPart& typed) {
        cut_at_added(*this, true, normaliser.applied_to(typed), pieces,
                     [&](const PromptPart& plain) { cut_into_words(*this, plain, pieces, log); });
    });
    for (const Index id : closing) pieces.push_back({{std::ssize(prompt), 0}, id});
    return pieces;
}

std::string Tokenizer::decode(std::span<const Index> tokens) const {
    std::string text;
    std::string run;
    for (const Index id : tokens) {
        if (!Range{0, std::ssize(bytes)}.contains(id) || bytes[id].empty()) continue;
        if (byte_tokens.contains(id)) {
            run += bytes[id];
        } else {
            text += text_of_byte_run(std::exchange(run, {})) + bytes[id];
        }
    }
    text += text_of_byte_run(run);
    if (strips_leading_space && text.starts_with(' ')) text.erase(0, 1);
    return valid_utf8(text);
}

}  // namespace blockscope
