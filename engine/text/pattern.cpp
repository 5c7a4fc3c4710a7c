#include "engine/text/pattern.h"

#define ONIG_ESCAPE_UCHAR_COLLISION
#define ONIG_ESCAPE_REGEX_T_COLLISION
#include <oniguruma.h>

#include <array>
#include <string>

#include "engine/base/text.h"

namespace blockscope {
namespace {

const OnigUChar* onig_bytes(std::string_view text) {
    return reinterpret_cast<const OnigUChar*>(text.data());
}

std::string onig_message(int code, OnigErrorInfo place = {}) {
    std::array<OnigUChar, ONIG_MAX_ERROR_MESSAGE_LEN> message{};
    const int length = onig_error_code_to_str(message.data(), code, &place);
    return {message.begin(), message.begin() + length};
}

/// The library would start itself when first used, but not safely on several threads.
OnigEncoding started_encoding() {
    OnigEncoding encoding = ONIG_ENCODING_UTF8;
    static const int status = onig_initialize(&encoding, 1);
    if (status != ONIG_NORMAL) throw InputError(onig_message(status));
    return encoding;
}

/// Oniguruma may only be given valid UTF-8. A stand-in of one byte keeps every offset.
std::string without_broken_bytes(std::string_view text) {
    std::string sound(text);
    for (std::size_t end = 0; end < text.size();) {
        const std::size_t first = end;
        if (next_character(text, end) == U'\uFFFD' && end == first + 1) sound[first] = '?';
    }
    return sound;
}

}  // namespace

struct Pattern::Compiled {
    std::shared_ptr<OnigRegexType> regex;
};

Pattern::Pattern(std::string_view expression) {
    OnigRegex regex = nullptr;
    OnigErrorInfo place{};
    const int status = onig_new(&regex, onig_bytes(expression), onig_bytes(expression) + expression.size(),
                                ONIG_OPTION_NONE, started_encoding(), ONIG_SYNTAX_ONIGURUMA, &place);
    if (status != ONIG_NORMAL) throw InputError(onig_message(status, place));
    compiled_ = std::make_shared<const Compiled>(Compiled{{regex, onig_free}});
}

std::vector<Range> Pattern::matches(std::string_view text) const {
    const std::string sound = without_broken_bytes(text);
    const OnigUChar* const first = onig_bytes(sound);
    const OnigUChar* const last = first + sound.size();
    const std::shared_ptr<OnigRegion> match(onig_region_new(), [](OnigRegion* region) { onig_region_free(region, 1); });
    std::vector<Range> found;
    for (std::size_t from = 0; from < sound.size();) {
        const int result =
            onig_search(compiled_->regex.get(), first, last, first + from, last, match.get(), ONIG_OPTION_NONE);
        if (result == ONIG_MISMATCH) break;
        if (result < 0) throw InputError("The tokenizer's pattern fails on this prompt: " + onig_message(result) + ".");
        found.push_back({match->beg[0], match->end[0] - match->beg[0]});
        if (const auto end = static_cast<std::size_t>(match->end[0]); end > from) {
            from = end;
        } else {
            next_character(sound, from);
        }
    }
    return found;
}

std::vector<Range> Pattern::isolate(std::string_view text) const {
    std::vector<Range> parts;
    Index done = 0;
    const auto close_at = [&](Index end) {
        if (end <= done) return;
        parts.push_back({done, end - done});
        done = end;
    };
    // As in tokenizers, an empty match cuts the text too.
    for (const Range match : matches(text)) {
        close_at(match.first);
        close_at(match.end());
    }
    close_at(std::ssize(text));
    return parts;
}

}  // namespace blockscope
