#include "engine/text/prompt_part.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <numeric>

#include "engine/base/text.h"
#include "engine/text/spelling.h"

namespace blockscope {
namespace {

/// Broken UTF-8 stays as it is.
std::string normal_form_c(std::string_view text) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
    return length < 0 ? std::string(text) : std::string(bytes, bytes + length);
}

/// The end of the letter at `at`, with all its marks.
std::size_t cluster_end(std::string_view text, std::size_t at) {
    auto previous = static_cast<utf8proc_int32_t>(next_character(text, at));
    for (std::size_t next = at; at < text.size(); at = next) {
        const auto character = static_cast<utf8proc_int32_t>(next_character(text, next));
        if (utf8proc_grapheme_break(previous, character)) break;
        previous = character;
    }
    return at;
}

template <class Replace>
PromptPart with_each_byte_as(const PromptPart& part, const Replace& replace) {
    PromptPart result;
    for (std::size_t at = 0; at < part.text.size(); ++at) {
        result.text += replace(part.text[at]);
        result.origins.resize(result.text.size(), part.origins[at]);
    }
    result.origins.push_back(part.origins.back());
    return result;
}

}  // namespace

PromptPart PromptPart::whole(std::string_view prompt) {
    PromptPart all{std::string(prompt), std::vector<Index>(prompt.size() + 1)};
    std::iota(all.origins.begin(), all.origins.end(), 0);
    return all;
}

PromptPart PromptPart::part(Range bytes) const {
    return {text.substr(bytes.first, bytes.size), {origins.begin() + bytes.first, origins.begin() + bytes.end() + 1}};
}

PromptPart PromptPart::composed() const {
    // Nothing composes across clusters, so taking them one at a time gives the same text and keeps the origins.
    PromptPart result;
    for (std::size_t first = 0; first < text.size();) {
        const std::size_t end = cluster_end(text, first);
        const std::string before = text.substr(first, end - first);
        const std::string after = normal_form_c(before);
        const bool same = after == before;
        result.text += after;
        for (std::size_t at = 0; at < after.size(); ++at) result.origins.push_back(origins[same ? first + at : first]);
        first = end;
    }
    result.origins.push_back(origins.back());
    return result;
}

PromptPart PromptPart::after(std::string_view prefix) const {
    PromptPart result{std::string(prefix) + text, origins};
    result.origins.insert(result.origins.begin(), prefix.size(), origins.front());
    return result;
}

PromptPart PromptPart::with_space_marks() const {
    return with_each_byte_as(*this,
                             [](char byte) { return byte == ' ' ? std::string(space_mark) : std::string(1, byte); });
}

PromptPart PromptPart::spelt() const {
    return with_each_byte_as(*this, spell_byte);
}

}  // namespace blockscope
