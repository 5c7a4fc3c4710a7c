#pragma once

#include <span>
#include <variant>
#include <vector>

#include "engine/text/pattern.h"
#include "engine/text/prompt_part.h"

namespace blockscope {

/// What is done to text before it is cut into words. The order of these three makes no difference.
struct Normaliser {
    /// Into Unicode's normal form C.
    bool composes = false;
    /// A space mark goes before the text, even if that starts with a space.
    bool prepends_mark = false;
    bool marks_spaces = false;

    PromptPart applied_to(PromptPart text) const;
};

/// Cuts like a Pattern, but drops the text between the matches.
struct OnlyMatches {
    Pattern pattern;
};
struct LeadingSpace {};
struct SpellBytes {};
/// Turns spaces into marks, and may put one before text that does not start with one.
struct MarkSpaces {
    /// `First` is at the start of the prompt; `Always` is also after each added token.
    enum class Prepend { Never, First, Always };
    Prepend prepend = Prepend::Never;
};
/// One step on the way from text to the words that merges work within.
using WordStep = std::variant<Pattern, OnlyMatches, LeadingSpace, SpellBytes, MarkSpaces>;

/// If no step cuts, all of `text` is one word.
std::vector<PromptPart> words_of(const PromptPart& text, std::span<const WordStep> steps);

}  // namespace blockscope
