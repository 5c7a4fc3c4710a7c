#include "app/ui/pages/start/sentence_card.h"

#include <fmt/core.h>

#include <utility>

#include "app/figures/output/answer.h"
#include "app/figures/why/why_parts.h"
#include "app/figures/why/word_line.h"
#include "app/session/runs/prompts.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/why_settings.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// Lets the page choose the head again.
Changes with_head_unchosen(Changes changes) {
    changes.insert(changes.end(), {setting::chosen_layer.reset(), setting::head.reset(), setting::step.reset()});
    return changes;
}

void draw_sentence_heading(Canvas& canvas, Rect row, const View& view, std::optional<HeadChoice> chosen) {
    const bool is_last = view.focus.token + 1 == view.call().tokens.end();
    const std::string word = quoted_word(view.run, view.run.inference.ids()[view.focus.token]);
    row.cut_left(canvas.text(row, fmt::format("Where {} looks", is_last ? "the last word" : word),
                             canvas.body().sized(17).bold()),
                 16);
    if (!chosen) return;
    const Index heads = view.run.spec().heads;
    const Index all = heads * view.run.spec().executed_layers();
    const auto step = [&](const char* label, Index by) {
        const Index at = (chosen->block * heads + chosen->head + all + by) % all;
        return Chip{label, choose_head({at / heads, at % heads}), false, "Another head. Each looks in its own way."};
    };
    cut_chips(canvas, row, {step("‹", -1), step("›", 1)}, Align::Right);
    const bool by_itself =
        !view.scene.has(setting::head) && !view.scene.has(setting::step) && !view.scene.has(setting::chosen_layer);
    const TextStyle style = canvas.body().sized(14).in(canvas.palette.soft_ink).right();
    const std::string whole = "the head that adds most to the guess: " + head_label(view.run, *chosen);
    canvas.text(row, by_itself && canvas.width(whole, style) < row.w ? whole : head_label(view.run, *chosen), style);
}

void draw_guess(Canvas& canvas, Rect room, const View& view, float size) {
    const Palette& palette = canvas.palette;
    const Index last = view.call().tokens.last();
    canvas.text(room.cut_left(size * 1.7F), "→", canvas.note().sized(size).centred());
    if (!answer_reached(view, last)) {
        canvas.text(room, "?", canvas.note().sized(size));
        return;
    }
    const Index guess = view.run.answer_after(last);
    const std::optional<Index> right = view.run.right_answer_after(last);
    const Colour colour = !right ? palette.ink : guess == right ? palette.good : palette.bad;
    const TextStyle style = canvas.body().sized(size).in(colour).bold().centred();
    const Rect box =
        room.cut_left(std::min(room.w, std::max(canvas.width(view.run.word(guess), style) + size, size * 2.6F)));
    canvas.outline(box.inset(1), colour, 2, size / 4);
    canvas.text(box, view.run.word(guess), style);
    if (right)
        canvas.text(Point{box.centre().x, box.bottom() + 11}, guess == right ? "✓ right" : "✗ wrong", style.sized(13));
    canvas.tip(box, right ? fmt::format("The model's guess. The right word is {}.", quoted_word(view.run, *right))
                          : "The model's guess. Here no single word is known to be the right one.");
}

/// Says whether the user has chosen a word that has others of its kind.
bool draw_replacements(Canvas& canvas, Rect row, const View& view) {
    const NamedModel& model = view.run.source();
    std::vector<Index> ids = view.run.inference.ids();
    const Index own = ids[view.focus.token];
    const std::vector<Index> others =
        model.task && view.scene.has(setting::token) ? model.task->tokens_like(own) : std::vector<Index>{};
    if (others.empty()) return false;
    std::vector<Chip> chips;
    for (const Index other : others) {
        ids[view.focus.token] = other;
        chips.push_back({view.run.word(other),
                         with_head_unchosen(change_prompt(prompt_of(model.model.vocabulary, ids))), other == own});
    }
    chips.push_back({"✗", {setting::token.reset()}, false, "Keeps the word."});
    // Two lines, where one is too short, reach a little past the row.
    const float width = chips_width(canvas, chips) + canvas.width("Change it to", canvas.note()) + 8;
    Rect lines{row.x, row.centre().y - (width > row.w ? chip_height + 1 : chip_height / 2), row.w, row.h};
    cut_chip_groups(canvas, lines, {{"Change it to", chips}}, 2);
    return true;
}

}  // namespace

void SentenceCard::draw_choices(Ui& ui, Canvas& canvas, Rect row) {
    const View view = ui.view();
    const TaskPtr& task = view.run.source().task;
    if (ui.pressed("/")) typing_ = starts_typing_ = true;
    const bool has_examples = task && !task->skills.empty();
    if (typing_ || !has_examples) {
        const Rect done = has_examples ? row.cut_right(button_width("Done"), 6) : Rect{};
        prompt_.draw(ui, row, std::exchange(starts_typing_, false));
        place_at(done);
        if (has_examples && button(ui, "Done##Done typing", "Back to the examples.")) {
            typing_ = false;
            ui.later([](Session& session) { session.dismiss_problem(); });
        }
        return;
    }
    if (draw_replacements(canvas, row, view)) return;

    const TextStyle style = canvas.body().sized(14).in(canvas.palette.soft_ink);
    row.cut_left(
        canvas.text(row, row.w > 860 ? "Click a name, a thing or a colour to change it, or try:" : "Try:", style), 12);
    for (std::size_t i = 0; i < task->skills.size(); ++i) {
        const std::string& label = task->skills[i].question;
        if (left_button(ui, row, label, task->prompts[i],
                        prompt_text(view) == task->prompts[i] ? Emphasis::Strong : Emphasis::Plain))
            ui.apply(with_head_unchosen(change_prompt(setting::prompt.to(task->prompts[i]))));
    }
    if (left_button(ui, row, "Type your own", "Any sentence made of this model's words. (/)")) {
        typing_ = starts_typing_ = true;
        ui.wake_in(0);
    }
}

void SentenceCard::draw(Ui& ui, Canvas& canvas, Rect area) {
    const View view = ui.view();
    const std::optional<HeadChoice> chosen = chosen_head(view);
    draw_sentence_heading(canvas, area.cut_top(24, 2), view, chosen);
    draw_choices(ui, canvas, area.cut_bottom(control_height, 8));

    std::vector<float> weights;
    if (chosen && view.reached(view.call().blocks[chosen->block].heads[chosen->head].pattern.node))
        weights = attention_from(view.run.inference, chosen->block, chosen->head, view.focus.token);
    const float right = area.right();
    area.cut_right(std::clamp(area.w * 0.15F, 110.0F, 170.0F));
    const WordLine line = draw_word_line(canvas, area, view, weights);
    draw_guess(canvas, {line.last.right(), line.last.y, right - line.last.right(), line.last.h}, view, line.type_size);
}

}  // namespace blockscope
