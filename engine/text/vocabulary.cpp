#include "engine/text/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/text/spelling.h"
#include "engine/text/tokenizer.h"

namespace blockscope {
namespace {

std::optional<Index> find_token(const std::vector<std::string>& tokens, std::string_view text) {
    auto found = std::find(tokens.begin(), tokens.end(), text);
    if (found == tokens.end()) {
        const std::string lower = lower_case(text);
        found =
            std::find_if(tokens.begin(), tokens.end(), [&](const auto& token) { return lower_case(token) == lower; });
    }
    if (found == tokens.end()) return std::nullopt;
    return found - tokens.begin();
}

/// With so few words, a run of them can mean little else. With more, "heat" would be read as "he at".
constexpr std::size_t max_words_run_together = 32;

bool is_letter(char byte) {
    return std::isalpha(static_cast<unsigned char>(byte)) != 0;
}

/// The word as a run of longest known tokens, or as one unknown piece.
std::vector<Piece> cut_word(const std::vector<std::string>& tokens, std::string_view word, Index offset) {
    std::size_t longest = 0;
    for (const std::string& token : tokens) longest = std::max(longest, token.size());
    const auto can_end_at = [&](std::size_t end) {
        return tokens.size() <= max_words_run_together || end == word.size() || !is_letter(word[end - 1]) ||
               !is_letter(word[end]);
    };
    std::vector<Piece> pieces;
    for (std::size_t at = 0; at < word.size();) {
        std::size_t length = std::min(longest, word.size() - at);
        while (length > 0 && !(can_end_at(at + length) && find_token(tokens, word.substr(at, length)))) --length;
        if (length == 0) {
            // A full stop after an unknown word is not part of it.
            const bool stops = word.size() > 1 && word.ends_with('.') && find_token(tokens, ".");
            pieces = {{{offset, std::ssize(word) - (stops ? 1 : 0)}, std::nullopt}};
            if (stops) pieces.push_back({{offset + std::ssize(word) - 1, 1}, find_token(tokens, ".")});
            break;
        }
        pieces.push_back({{offset + static_cast<Index>(at), static_cast<Index>(length)},
                          find_token(tokens, word.substr(at, length))});
        at += length;
    }
    return pieces;
}

/// Empty for an id without a name. A model may have more ids than its tokenizer has tokens.
std::string_view token_bytes(const Vocabulary& vocabulary, Index id) {
    const std::vector<std::string>& all = vocabulary.tokenizer ? vocabulary.tokenizer->bytes : vocabulary.tokens;
    return Range{0, std::ssize(all)}.contains(id) ? std::string_view(all[id]) : std::string_view();
}

/// What a search means by the signs that label() shows.
std::string with_real_blanks(std::string_view query) {
    std::string text;
    for (std::size_t at = 0; at < query.size();) {
        const char32_t character = next_character(query, at);
        const std::size_t sign = std::u32string_view(U"␣↵⇥").find(character);
        text += to_utf8(sign == std::u32string_view::npos ? character : U" \n\t"[sign]);
    }
    return text;
}

}  // namespace

bool Vocabulary::has_many_words() const {
    return tokenization == Tokenization::Words && tokens.size() > max_words_run_together;
}

std::vector<Piece> Vocabulary::cut(std::string_view prompt) const {
    if (tokenizer) return tokenizer->cut(prompt);
    std::vector<Piece> pieces;
    if (tokenization == Tokenization::Characters) {
        for (std::size_t end = 0; end < prompt.size();) {
            const std::size_t first = end;
            next_character(prompt, end);
            pieces.push_back({{static_cast<Index>(first), static_cast<Index>(end - first)},
                              find_token(tokens, prompt.substr(first, end - first))});
        }
        return pieces;
    }
    for (const std::string_view word : split(prompt, find_token(tokens, ",") ? " \t\n" : " \t\n,")) {
        const Index offset = word.data() - prompt.data();
        if (tokenization == Tokenization::Ids) {
            pieces.push_back({{offset, std::ssize(word)}, parse_integer(word)});
        } else {
            for (const Piece& piece : cut_word(tokens, word, offset)) pieces.push_back(piece);
        }
    }
    return pieces;
}

std::vector<Index> Vocabulary::encode(std::string_view prompt) const {
    // Cutting megabytes into byte pairs would take seconds, only to count them.
    constexpr Index max_bytes_a_token = 128;
    if (tokenizer && std::ssize(prompt) > max_bytes_a_token * limits::tokens) {
        throw InputError(fmt::format("A prompt of {} is far over the limit of {}.", counted(std::ssize(prompt), "byte"),
                                     counted(limits::tokens, "token")));
    }
    if (!is_utf8(prompt)) throw InputError("The prompt is not in UTF-8. Set the terminal or the script to UTF-8.");
    std::vector<Index> ids;
    for (const Piece& piece : cut(prompt)) {
        if (piece.id) {
            ids.push_back(*piece.id);
            continue;
        }
        const std::string_view typed = prompt.substr(piece.bytes.first, piece.bytes.size);
        if (tokenizer) {
            throw InputError(fmt::format("Token {} of the prompt, {}, is a {} that this model has no token for.",
                                         ids.size() + 1, visible_bytes(typed),
                                         tokenizer->is_byte_level() ? "byte" : "character"));
        }
        const std::string what = fmt::format("Token {} of the prompt, \"{}\",", ids.size() + 1, excerpt(typed, 60));
        if (tokenization == Tokenization::Ids) {
            throw InputError(what +
                             " is not a token id. This model's tokens have no names: give ids such as 5, 31, 7." +
                             (why_ids.empty() ? "" : " " + why_ids));
        }
        if (has_many_words()) {
            std::vector<std::string> nearest;
            for (const Index id : nearest_in_spelling(typed, tokens, 5)) nearest.push_back(tokens[id]);
            throw InputError(fmt::format("{} is not among this model's {}. The nearest are: {}", what,
                                         counted(std::ssize(tokens), "word"), joined(nearest, " ")));
        }
        constexpr Index max_listed = 100;
        std::vector<std::string> known;
        for (Index id = 0; id < std::min<Index>(std::ssize(tokens), max_listed); ++id) known.push_back(label(id));
        if (std::ssize(tokens) > max_listed) known.emplace_back("…");
        throw InputError(fmt::format("{} is not in the vocabulary: {}", what, joined(known, " ")));
    }
    return ids;
}

std::string Vocabulary::decode(std::span<const Index> ids) const {
    if (tokenizer) return tokenizer->decode(ids);
    std::vector<std::string> pieces;
    for (const Index id : ids) pieces.push_back(Range{0, std::ssize(tokens)}.contains(id) ? tokens[id] : label(id));
    return joined(pieces, tokenization == Tokenization::Characters ? "" : " ");
}

std::string Vocabulary::typed_text(std::span<const Index> ids) const {
    if (!tokenizer) return decode(ids);
    const std::vector<Index>& opening = tokenizer->opening;
    const std::vector<Index>& closing = tokenizer->closing;
    if (ids.size() >= opening.size() && std::ranges::equal(ids.first(opening.size()), opening))
        ids = ids.subspan(opening.size());
    if (ids.size() >= closing.size() && std::ranges::equal(ids.last(closing.size()), closing))
        ids = ids.first(ids.size() - closing.size());
    return decode(ids);
}

std::string Vocabulary::label(Index id) const {
    if (tokenizer) {
        const std::string_view bytes = token_bytes(*this, id);
        if (tokenizer->is_spare_byte(id)) return fmt::format("‹{:02X}›", static_cast<unsigned char>(bytes.front()));
        return bytes.empty() ? fmt::format("‹unused {}›", id) : visible_bytes(bytes);
    }
    if (!Range{0, std::ssize(tokens)}.contains(id)) return std::to_string(id);
    if (tokens[id] == " ") return "␣";
    if (tokens[id] == "\n") return "↵";
    if (tokens[id] == "\t") return "⇥";
    return tokens[id];
}

std::vector<Index> Vocabulary::search(std::string_view query, Index ids, Index max) const {
    enum class Match { Id, Exact, Alike, Start, Within };
    const Index number = parse_integer(query).value_or(-1);
    const std::string exact = with_real_blanks(query);
    const std::string wanted = lower_case(exact);
    const Index named = std::min<Index>(ids, tokenizer ? std::ssize(tokenizer->bytes) : std::ssize(tokens));

    std::vector<std::pair<Match, Index>> matches;
    if (Range{0, ids}.contains(number)) matches.emplace_back(Match::Id, number);
    for (Index id = 0; id < named && !wanted.empty(); ++id) {
        const std::string token = lower_case(token_bytes(*this, id));
        if (id == number || token.find(wanted) == std::string::npos) continue;
        Match match = Match::Within;
        if (trimmed(token).starts_with(trimmed(wanted))) match = Match::Start;
        if (trimmed(token) == trimmed(wanted)) match = Match::Alike;
        if (token_bytes(*this, id) == exact) match = Match::Exact;
        matches.emplace_back(match, id);
    }
    std::ranges::sort(matches);
    std::vector<Index> found;
    for (Index at = 0; at < std::min<Index>(max, std::ssize(matches)); ++at) found.push_back(matches[at].second);
    return found;
}

}  // namespace blockscope
