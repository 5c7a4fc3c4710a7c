#include <fmt/core.h>

#include <cmath>

#include "app/draw/text/prose.h"
#include "app/figures/start/next_word.h"
#include "app/figures/start/wiring.h"
#include "app/session/models/start_scene.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/why_settings.h"
#include "app/session/training/twins.h"
#include "app/ui/frame/panel.h"
#include "app/ui/pages/start/sentence_card.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

constexpr float start_gap = 10;

/// Gives its inside.
Rect draw_start_card(Canvas& canvas, Rect card) {
    canvas.fill(card, canvas.palette.card, 10);
    canvas.outline(card, canvas.palette.rule, 1, 10);
    return card.inset(18, 12);
}

void cut_headline(Canvas& canvas, Rect& area, const Run& run) {
    const std::string text = "A transformer guesses the next word. Look inside one, rewire it, and see what changes.";
    TextStyle style = canvas.body().sized(24).bold();
    style.size = std::min(style.size, std::floor(style.size * (area.w - 8) / canvas.width(text, style)));
    canvas.text(area.cut_top(34).inset(4, 0), text, style);
    canvas.drawing.paragraphs.push_back(text);
    const std::string about = speaks_english(run)
                                  ? fmt::format(
                                        "This tiny model is real, and runs on your computer. It knows only a toy "
                                        "language: {} words, in little stories made by a program.",
                                        run.spec().vocabulary)
                                  : run.source().title + ". " + run.source().description;
    canvas.text(area.cut_top(18, 8).inset(4, 0), about, canvas.body().sized(14).in(canvas.palette.soft_ink));
}

void draw_ways_on(Canvas& canvas, Rect row) {
    struct Way {
        const char* title;
        const char* text;
        const char* page;
    };
    constexpr std::array<Way, 3> ways{
        {{"Take the course →", "From nothing to looped models, with checked exercises", "lessons"},
         {"Look inside →", "Every number of this sentence, step by step", "explore"},
         {"Teach with it →", "Set homework and mark it; Present suits a projector", "class"}}};
    const Palette& palette = canvas.palette;
    const float width = (row.w - 2 * start_gap) / 3;
    for (const Way& way : ways) {
        const Rect card = row.cut_left(width, start_gap);
        const bool first = &way == ways.data();
        Rect inside = draw_start_card(canvas, card);
        if (first) canvas.fill(card, palette.ink, 10);
        canvas.text(inside.cut_top(inside.h / 2), way.title,
                    canvas.body().sized(17).bold().in(first ? palette.card : palette.ink));
        canvas.text(inside, way.text,
                    canvas.body().sized(width > 400 ? 14 : 12).in(first ? palette.well : palette.soft_ink));
        canvas.hit(card, Hit{{setting::page.to(way.page), setting::maximised.reset()}});
    }
}

/// To the embedding, then to each addition to the stream, and then to the end.
Changes next_slow_step(const View& view, bool from_start) {
    const CallRecord& call = view.call();
    NodeId next = from_start || view.focus.cursor < call.embedding ? call.embedding : view.focus.cursor + 1;
    while (next != call.embedding && next < call.nodes.last() && view.graph()[next].part != Part::ResidualAdd) ++next;
    Changes changes = move_to(view, step_at_or_before(view.graph(), next));
    changes.push_back(setting::head.reset());
    return changes;
}

class StartPanel final : public Panel {
public:
    StartPanel() {
        id = "start";
        title = "Start";
        help = "A sentence, where its last word looks, and how the model is wired.";
        has_card = false;
        shows_run = true;
    }

    void update(Ui& ui) override {
        if (!ui.scene().is(setting::page, id)) due_.reset();
    }

    void draw(Ui& ui, Rect area) override {
        if (area.w < 40 || area.h < 20) return;
        play(ui);
        ImGui::SetCursorScreenPos({area.x, area.y});
        ImGui::BeginChild("start", {area.w + 8, area.h}, false, ImGuiWindowFlags_NoBackground);
        Canvas canvas = ui.canvas(area.inset(-2));
        area = area.inset(8, 1);
        area.y -= ImGui::GetScrollY();
        // The cards lie under the buttons, and the pictures are painted after them.
        const Cards cards = lay_out(canvas, area, ui.view().run);
        show_canvas(ui, id, canvas);
        Canvas pictures = ui.canvas(canvas.clip());
        sentence_.draw(ui, pictures, cards.sentence);
        draw_wiring_card(ui, pictures, cards.wiring);
        draw_next_word_card(ui, pictures, cards.next_word);
        show_canvas(ui, id, pictures);
        ImGui::SetCursorScreenPos({area.x, cards.bottom - 4});
        ImGui::Dummy({1, 1});
        ImGui::EndChild();
    }

private:
    struct Cards {
        Rect sentence;
        Rect wiring;
        Rect next_word;
        float bottom = 0;
    };

    /// Where height is short, as on a slide, the headline and the ways on give way.
    static Cards lay_out(Canvas& canvas, Rect area, const Run& run) {
        constexpr float ways_height = 64;
        const bool is_narrow = area.w < 880;
        const bool is_tall = area.h >= 600;
        if (area.h >= 560) cut_headline(canvas, area, run);
        if (is_tall) area.h -= ways_height + start_gap;
        const float lower = std::clamp(area.h * 0.53F, 252.0F, 330.0F);
        Cards cards{
            draw_start_card(canvas, area.cut_top(std::clamp(area.h - lower - start_gap, 190.0F, 340.0F), start_gap))};
        Rect row = area.cut_top(lower, start_gap);
        cards.next_word =
            draw_start_card(canvas, is_narrow ? area.cut_top(210, start_gap)
                                              : row.cut_right(std::max(row.w * 0.25F, 280.0F), start_gap));
        cards.wiring = draw_start_card(canvas, row);
        if (is_tall) draw_ways_on(canvas, area.cut_top(ways_height, start_gap));
        cards.bottom = area.y - start_gap;
        return cards;
    }

    void play(Ui& ui) {
        constexpr double seconds_a_step = 1.8;
        if (!due_) return;
        if (ui.now >= *due_) {
            const bool begins = *due_ == 0;
            if (!begins && !ui.scene().has(setting::step)) return due_.reset();
            const Changes step = next_slow_step(ui.view(), begins);
            ui.apply(step);
            due_ = ui.now + seconds_a_step;
            if (!ui.scene().with(step).has(setting::step)) return due_.reset();
        }
        ui.wake_in(*due_ - ui.now);
    }

    static void draw_wiring_card(Ui& ui, Canvas& canvas, Rect area) {
        const View view = ui.view();
        Rect row = area.cut_top(control_height, 4);
        row.cut_left(canvas.text(row, "How it is wired", canvas.body().sized(17).bold()), 20);
        constexpr std::array<const char*, 3> labels{"Serial", "Parallel", "Looped"};
        for (std::size_t i = 0; i < labels.size() && speaks_english(view.run); ++i) {
            const ModelPtr twin = ui.session.library().find(std::string(english_twins.at(i)));
            place_at(row.cut_left(78, 3));
            if (!button(ui, labels.at(i), "A twin that was trained with this wiring, on the same stories.",
                        same_wiring(view.run.spec(), twin->model.spec) ? Emphasis::Strong : Emphasis::Plain, 78))
                continue;
            Changes changes = changes_to_twin(view, *twin);
            changes.insert(changes.end(), {setting::mute.reset(), setting::gains.reset(), setting::head.reset(),
                                           setting::chosen_layer.reset()});
            ui.apply(changes);
        }
        row.cut_left(10);
        const TextStyle style = canvas.body().sized(row.w > 420 ? 14 : 12);
        const std::vector<Span> sentence{
            {wiring_sentence(view), view.scene.has(setting::step) ? style.bold() : style.in(canvas.palette.soft_ink)}};
        draw_prose(canvas, {row.x, row.centre().y - prose_height(canvas, row.w, sentence) / 2, row.w, row.h}, sentence);
        draw_wiring(canvas, area, view);
    }

    void draw_next_word_card(Ui& ui, Canvas& canvas, Rect area) {
        const View view = ui.view();
        const bool is_last = view.focus.token + 1 == view.call().tokens.end();
        canvas.text(area.cut_top(control_height, 4),
                    is_last ? "The next word" : "The word after “" + view.run.token_at(view.focus.token) + "”",
                    canvas.body().sized(17).bold());
        Rect row = area.cut_bottom(control_height, 6);
        const float width = row.w / 2 - 4;
        const Changes add =
            view.scene.has(setting::step) ? Changes{} : add_word(view, view.run.answer_after(view.focus.token));
        place_at(row.cut_left(width, 8));
        if (button(ui, "Add this word", "Adds the guess to the sentence. Go on, and the model tells a story.",
                   add.empty() ? Emphasis::Disabled : Emphasis::Plain, width))
            ui.apply(add);
        place_at(row);
        if (button(ui, due_ ? "Stop##Play it slowly" : "Play it slowly", "Carries the word through the blocks.",
                   Emphasis::Plain, width) ||
            ui.pressed("space")) {
            if (due_) ui.apply({setting::step.reset()});
            due_ = due_ ? std::nullopt : std::optional(0.0);
            ui.wake_in(0);
        }
        draw_next_word(canvas, area, view);
    }

    SentenceCard sentence_;
    /// When the word moves on, while it is played slowly; 0 for its first move.
    std::optional<double> due_;
};

}  // namespace

void add_start(Contents& contents) {
    const Panel& panel = *contents.panels.emplace_back(std::make_unique<StartPanel>());
    contents.pages.push_back({panel.id, panel.title, panel.help, {{1, {{panel.id}}}}, false, Page::Layout::Bare});
}

}  // namespace blockscope
