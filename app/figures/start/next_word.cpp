#include "app/figures/start/next_word.h"

#include <fmt/core.h>

#include "app/draw/text/prose.h"
#include "app/figures/output/answer.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/prompts.h"
#include "engine/base/text.h"

namespace blockscope {

namespace {

/// "Muted: attention in 3 blocks and 1 head"
std::string muted_parts(const std::vector<std::string>& mute) {
    const auto ending = [&](std::string_view end) {
        return Index{std::ranges::count_if(mute, [&](const std::string& part) { return part.ends_with(end); })};
    };
    std::vector<std::string> kinds;
    if (ending("attn") > 0) kinds.push_back("attention in " + counted(ending("attn"), "block"));
    if (ending("ffn") > 0) kinds.push_back("the FFN in " + counted(ending("ffn"), "block"));
    if (const Index heads = std::ssize(mute) - ending("attn") - ending("ffn"); heads > 0)
        kinds.push_back(counted(heads, "head"));
    return "Muted: " + listed(kinds, "and");
}

}  // namespace

Changes add_word(const View& view, Index token) {
    const NamedModel& model = view.run.source();
    std::vector<Index> ids = view.run.inference.ids();
    if (view.focus.token + 1 != std::ssize(ids) || (model.task && model.task->is_complete(ids))) return {};
    ids.push_back(token);
    return change_prompt(prompt_of(model.model.vocabulary, ids));
}

float draw_next_word(Canvas& canvas, Rect area, const View& view) {
    const Palette& palette = canvas.palette;
    const Index count = std::min(std::clamp<Index>(static_cast<Index>(area.h / 32), 3, 6), view.run.spec().vocabulary);
    const float pitch = std::clamp(area.h / static_cast<float>(count), 22.0F, 38.0F);
    const auto chances = view.run.chances_after(view.focus.token);
    const auto ids = view.run.remember(fmt::format("next words {} {}", view.focus.token, count), [&] {
        return likeliest_ids(
            view.run.trace()[view.graph().calls[view.focus.token_call].logits].row(view.focus.token_row), *chances,
            count);
    });
    float names = area.w * 0.25F;
    for (const Index id : *ids)
        names = std::max(names, canvas.width(view.run.word(id), canvas.body().sized(16).bold()));
    for (const Index id : *ids) {
        Rect row = area.cut_top(pitch);
        const Rect whole = row;
        const Rect name = row.cut_left(std::min(row.w * 0.45F, names), 4);
        const Rect number = row.cut_right(46, 6);
        const Rect track = row.inset(0, pitch * 0.22F);
        canvas.fill(track, palette.well, 4);
        if (!answer_reached(view, view.focus.token)) continue;
        const float chance = (*chances)[id];
        const TextStyle style = canvas.body().sized(16);
        canvas.text(name, view.run.word(id), id == view.run.answer_after(view.focus.token) ? style.bold() : style);
        if (track.w * chance >= 0.5F)
            canvas.fill({track.x, track.y, track.w * chance, track.h}, palette.ink,
                        std::min(4.0F, track.w * chance / 2));
        canvas.text(number, percent_text(chance), style.sized(15).right());
        canvas.hit(whole, [view, id, chance](Point /*at*/) {
            const Changes changes = add_word(view, id);
            return Hit{changes, fmt::format("Its probability is {}.{}", number_text(chance, 3),
                                            changes.empty() ? "" : " Click to add it to the sentence.")};
        });
    }
    return area.y;
}

float draw_text_and_next_word(Canvas& canvas, Rect area, const View& view) {
    constexpr Index max_words = 40;
    const Palette& palette = canvas.palette;
    const Index last = view.focus.token;
    const TextStyle style = canvas.body().sized(last > 16 ? 14 : 17);
    std::vector<Span> words{{last >= max_words ? "… " : "", style}};
    const auto add = [&](const std::string& word, const TextStyle& type, Colour background) {
        words.push_back({.text = "\u2009" + word + "\u2009", .style = type, .background = background});
        words.push_back({" ", style});
    };
    for (Index position = std::max<Index>(0, last + 1 - max_words); position <= last; ++position) {
        const bool written = position >= std::ssize(view.run.request.prompt);
        add(view.run.token_at(position), style, written ? palette.tint(palette.good, 0.2F) : palette.well);
    }
    const bool known = answer_reached(view, last);
    add(known ? view.run.word(view.run.answer_after(last)) : "?", style.bold().in(palette.card), palette.ink);
    cut_paragraph(canvas, area, words, 12);
    if (!view.run.plan().mute.empty())
        canvas.text(area.cut_top(18, 2), muted_parts(view.run.plan().mute), canvas.body().in(palette.warning).bold());
    canvas.text(
        area.cut_top(18, 2),
        known ? "The model's probability for each next word, likeliest first" : "The model's guess is still hidden.",
        canvas.note());
    return known ? draw_next_word(canvas, area, view) : area.y;
}

}  // namespace blockscope
