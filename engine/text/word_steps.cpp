#include "engine/text/word_steps.h"

#include "engine/text/spelling.h"

namespace blockscope {
namespace {

/// Adds to `words` what one step makes of `word`.
struct WordStepper {
    const PromptPart& word;
    std::vector<PromptPart>& words;

    void operator()(const Pattern& pattern) const {
        for (const Range part : pattern.isolate(word.text)) words.push_back(word.part(part));
    }
    void operator()(const OnlyMatches& step) const {
        for (const Range part : step.pattern.matches(word.text)) {
            if (part.size > 0) words.push_back(word.part(part));
        }
    }
    void operator()(LeadingSpace /*step*/) const {
        words.push_back(word.text.starts_with(' ') ? word : word.after(" "));
    }
    void operator()(SpellBytes /*step*/) const { words.push_back(word.spelt()); }
    void operator()(MarkSpaces step) const {
        using enum MarkSpaces::Prepend;
        const PromptPart marked = word.with_space_marks();
        const bool prepends = step.prepend == Always || (step.prepend == First && word.origins.front() == 0);
        words.push_back(prepends && !marked.text.starts_with(space_mark) ? marked.after(space_mark) : marked);
    }
};

}  // namespace

PromptPart Normaliser::applied_to(PromptPart text) const {
    if (composes) text = text.composed();
    if (prepends_mark) text = text.after(space_mark);
    if (marks_spaces) text = text.with_space_marks();
    return text;
}

std::vector<PromptPart> words_of(const PromptPart& text, std::span<const WordStep> steps) {
    std::vector<PromptPart> words{text};
    for (const WordStep& step : steps) {
        std::vector<PromptPart> next;
        for (const PromptPart& word : words) std::visit(WordStepper{word, next}, step);
        words = std::move(next);
    }
    return words;
}

}  // namespace blockscope
