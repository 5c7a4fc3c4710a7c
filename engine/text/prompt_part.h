#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// A part of the prompt, perhaps rewritten, whose bytes still know where in the prompt they came from.
struct PromptPart {
    std::string text;
    /// An offset into the prompt for each byte of `text`, and one for its end.
    std::vector<Index> origins;

    static PromptPart whole(std::string_view prompt);

    Range origin(Range bytes) const { return {origins[bytes.first], origins[bytes.end()] - origins[bytes.first]}; }
    PromptPart part(Range bytes) const;
    /// In Unicode's normal form C: a letter and its accent become one character.
    PromptPart composed() const;
    /// The prefix stands for no bytes of the prompt.
    PromptPart after(std::string_view prefix) const;
    /// Each space as `space_mark`.
    PromptPart with_space_marks() const;
    /// Each byte as spell_byte() gives it.
    PromptPart spelt() const;
};

}  // namespace blockscope
