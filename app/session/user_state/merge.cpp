#include "app/session/user_state/merge.h"

namespace blockscope {
namespace {

/// The bytes of the base from `first` up to `end` became `text`.
struct TextEdit {
    std::size_t first = 0;
    std::size_t end = 0;
    std::string text;
};

TextEdit edit_between(const std::string& base, const std::string& edited) {
    const std::size_t head = std::ranges::mismatch(base, edited).in1 - base.begin();
    const auto skipped = static_cast<std::ptrdiff_t>(head);
    const std::size_t tail =
        std::mismatch(base.rbegin(), base.rend() - skipped, edited.rbegin(), edited.rend() - skipped).first -
        base.rbegin();
    return {head, base.size() - tail, edited.substr(head, edited.size() - head - tail)};
}

}  // namespace

std::string merged_text(const std::string& base, const std::string& mine, const std::string& theirs,
                        const std::string& gap) {
    if (mine == base || mine == theirs) return theirs;
    if (theirs == base) return mine;
    TextEdit early = edit_between(base, theirs);
    TextEdit late = edit_between(base, mine);
    if (late.first < early.first) std::swap(early, late);
    // Only a space or a line end between two edits shows that they are in different words.
    if (base.find_first_of(" \n", early.end) >= late.first)
        return theirs.empty() || mine.empty() ? theirs + mine : theirs + gap + mine;
    return base.substr(0, early.first) + early.text + base.substr(early.end, late.first - early.end) + late.text +
           base.substr(late.end);
}

}  // namespace blockscope
