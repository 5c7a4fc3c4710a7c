#include "app/figures/start/wiring.h"

#include <fmt/core.h>

#include "app/figures/common/captions.h"
#include "app/figures/start/model_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_under_way(const View& view) {
    return view.focus.cursor < view.call().final_norm;
}

/// Whether the cursor has passed the addition of a serial block's attention.
bool is_past_attention(const View& view) {
    const std::optional<NodeId> mid = view.graph().find(view.focus.call, view.block().name + ".resid_mid");
    return mid && view.reached(*mid);
}

/// `count` of `all` things in a row, which hold the one at `wanted` and as many before it as they can.
Range window_holding(Index wanted, Index count, Index all) {
    return {std::max<Index>(0, wanted + 1 - std::min(count, all)), std::min(count, all)};
}

/// A block that loops is drawn once: this is its place among those drawn.
Index distinct_block(const Spec& spec, const Place& place) {
    return spec.layers_of(place.stage).first + place.layer;
}

class WiringPainter {
public:
    WiringPainter(Canvas& canvas, const View& view, float stream_y, float rise)
        : canvas_(canvas), view_(view), stream_y_(stream_y), rise_(rise) {}

    /// Gives the x on the stream that the cursor has come to, if it is in this block.
    float draw_block(Rect slot, Index number, bool holds_cursor) {
        const std::string key = fmt::format("wiring {} ", number);
        const Rect gliding{canvas_.eased(key + "slot", {slot.x, 0}).x, slot.y, slot.w, slot.h};
        canvas_.outline(gliding.inset(4, 0), canvas_.palette.rule, 1, 8);
        const Spec& spec = view_.run.spec();
        const bool serial = mistaken_layer(layer_spec(spec, number), view_.run.plan()).block == Block::Serial;
        if (spec.rewiring.twice.contains(number))
            canvas_.text(Point{gliding.right() - 10, gliding.bottom() - 8}, "twice", canvas_.tick().bold().right());
        if (spec.rewiring.skipped.contains(number)) {
            canvas_.text(Point{gliding.centre().x, stream_y_ - rise_}, "skipped", canvas_.note().centred());
            return slot.x;
        }
        const auto at = [&](float share) { return slot.x + slot.w * share; };
        const bool ended = view_.reached(view_.block().stream_out);
        const bool started = holds_cursor && view_.focus.cursor >= view_.block().nodes.first;
        const bool attends = started && !(serial && ended);
        const float first_add = draw_branch(key, "Attention", canvas_.palette.attention,
                                            {at(serial ? 0.07F : 0.16F), at(serial ? 0.51F : 0.84F)}, -1, attends);
        const float second_add =
            draw_branch(key, "FFN", canvas_.palette.ffn, {at(serial ? 0.59F : 0.16F), at(serial ? 0.91F : 0.84F)},
                        serial ? -1 : 1, started && ended);
        for (const float x : {first_add, second_add}) draw_addition({x, stream_y_});
        return !started ? slot.x : ended ? second_add : is_past_attention(view_) ? first_add : at(0.07F);
    }

    void draw_loop(float from, float to, float low) {
        const Colour colour = canvas_.palette.stream;
        canvas_.line({{to, stream_y_}, {to, low}, {from, low}, {from, stream_y_ + 8}}, colour, 2);
        canvas_.arrow_head({from, low}, {from, stream_y_ + 3}, colour, 9);
        canvas_.text(Rect{to + 6, stream_y_ + 13, 64, 18}, fmt::format("{} times", view_.run.spec().loops),
                     canvas_.body().bold());
    }

private:
    /// It reads the stream at `ends.x`, and adds to it at `ends.y`. `side` is −1 above the stream.
    float draw_branch(const std::string& key, const std::string& name, Colour colour, Point ends, float side,
                      bool lit) {
        ends = canvas_.eased(key + name, ends);
        const float y = stream_y_ + rise_ * canvas_.eased(key + name + " side", {0, side}).y;
        canvas_.line({{ends.x, stream_y_}, {ends.x, y}, {ends.y, y}, {ends.y, stream_y_}}, colour, 2);
        const float lead = std::clamp((ends.y - ends.x) / 10 - 2, 4.0F, 9.0F);
        const Rect box{ends.x + lead, y - 14, ends.y - ends.x - 2 * lead, 28};
        canvas_.fill(box, lit ? colour : canvas_.palette.card, 6);
        canvas_.outline(box, colour, 2, 6);
        canvas_.text(box, name,
                     canvas_.body().sized(lead < 6 ? 12 : 13).in(lit ? canvas_.palette.card : colour).bold().centred());
        canvas_.tip(box, name == "FFN" ? "The feed-forward network works on each word alone. It reads the stream "
                                         "through a norm, and adds its result."
                                       : "Attention brings in what earlier words hold. It reads the stream through a "
                                         "norm, and adds its result.");
        return ends.y;
    }

    void draw_addition(Point at) {
        canvas_.dot(at, 8.5F, canvas_.palette.ink);
        canvas_.dot(at, 7, canvas_.palette.card);
        canvas_.line({{at.x - 4, at.y}, {at.x + 4, at.y}}, canvas_.palette.ink, 1.5F);
        canvas_.line({{at.x, at.y - 4}, {at.x, at.y + 4}}, canvas_.palette.ink, 1.5F);
    }

    Canvas& canvas_;
    const View& view_;
    float stream_y_;
    float rise_;
};

void draw_travelling_word(Canvas& canvas, Point at, const View& view) {
    const std::string word = view.run.token_at(view.focus.token);
    const TextStyle style = canvas.body().in(canvas.palette.card).bold().centred();
    const float width = std::clamp(canvas.width(word, style) + 14, 28.0F, 90.0F);
    at = canvas.eased("travelling word", at);
    const Rect box{at.x - width / 2, at.y - 11, width, 22};
    canvas.fill(box, canvas.palette.ink, 6);
    canvas.text(box, word, style);
}

void draw_guesses(Canvas& canvas, Rect row, const View& view, Index room) {
    const Finding<LensGrid> lens = lens_at_token(view);
    const Range shown = window_holding(view.focus.block, room, view.run.spec().executed_layers());
    const float width = std::min(row.w / static_cast<float>(shown.size), 300.0F);
    row.cut_left((row.w - width * static_cast<float>(shown.size)) / 2);
    for (Index block = shown.first; block < shown.end(); ++block) {
        const Rect box = row.cut_left(width);
        const std::string when = fmt::format("after {}: ", block_label(view.run, block));
        if (!lens.current || !view.reached(view.call().blocks[block].stream_out)) {
            canvas.text(box, when + "…", canvas.body().in(canvas.palette.faint_ink).centred());
            continue;
        }
        const LensReading& reading = (*lens.value)[block].front();
        const TextStyle style = canvas.body().sized(14).centred();
        canvas.text(box, when + view.run.word(reading.likeliest),
                    reading.likeliest == view.run.answer_after(view.focus.token) ? style.bold()
                                                                                 : style.in(canvas.palette.soft_ink));
        canvas.tip(box, fmt::format("If the model stopped here, it would guess {}, at {}.",
                                    quoted_word(view.run, reading.likeliest), percent_text(reading.chance)));
    }
    canvas.drawing.is_unfinished = lens.waiting();
}

}  // namespace

std::string wiring_sentence(const View& view) {
    const Spec& spec = view.run.spec();
    const bool serial = view.layer().block == Block::Serial;
    if (!is_under_way(view)) {
        if (spec.rewiring.any()) return "Some of its layers are rewired.";
        if (spec.loops > 1) return fmt::format("The same weights run {} times.", spec.loops);
        return serial ? "Each FFN reads what attention has just written."
                      : "Attention and the FFN read the same input, side by side.";
    }
    const std::string word = quoted_token(view);
    if (view.focus.cursor < view.block().nodes.first)
        return fmt::format("{} enters as a row of {}.", word, counted(spec.width, "number"));
    if (!serial) return fmt::format("Attention and the FFN both read {}, and both add to it.", word);
    return view.reached(view.block().stream_out)
               ? fmt::format("The FFN works on {} alone, and adds its result.", word)
               : fmt::format("Attention adds to {} what it finds in the words so far.", word);
}

float draw_wiring(Canvas& canvas, Rect area, const View& view) {
    const Spec& spec = view.run.spec();
    area.h = canvas.plain ? std::clamp(area.h, 150.0F, 210.0F) : std::clamp(area.h, 186.0F, 280.0F);
    const float bottom = area.bottom();
    if (!canvas.plain) draw_model_figures(canvas, area.cut_bottom(44, std::min(16.0F, area.h - 182)), view);
    const Rect guesses = canvas.plain ? Rect{} : area.cut_bottom(20, 2);

    const Index room = std::clamp<Index>(static_cast<Index>((area.w - 100) / 160), 1, 4);
    const Index at_cursor = distinct_block(spec, view.block().place);
    const Range shown = window_holding(at_cursor, room, spec.distinct_layers());
    const float rise = std::min(44.0F, area.h / 2 - 28);
    // A parallel block has its FFN under the stream.
    const float drop = canvas
                           .eased("wiring drop", {0, mistaken_layer(spec, view.run.plan()).block == Block::Serial &&
                                                             spec.rewiring.parallel.empty()
                                                         ? 0
                                                         : rise})
                           .y;
    const float y = area.centre().y + (canvas.plain ? 3.0F : -3.0F) + (rise - drop) / 2;
    const auto label = [&](Rect side, std::string_view text, Index hidden) {
        canvas.text(Rect{side.x, y - 10, side.w, 20}, text, canvas.body().in(canvas.palette.soft_ink).centred());
        if (hidden > 0)
            canvas.text(Rect{side.x, y - 26, side.w + 4, 16}, fmt::format("{} more", hidden), canvas.tick().centred());
    };
    label(area.cut_left(44, 4), "words", shown.first);
    label(area.cut_right(44, 4), "guess", spec.distinct_layers() - shown.end());
    canvas.fill({area.x, y - 3, area.w, 6}, canvas.palette.tint(canvas.palette.stream, 0.55F), 3);
    canvas.tip({area.x, y - 5, area.w, 10},
               "The residual stream: each word's row of numbers, to which every part adds.");

    const float width = std::min(
        (area.w - 16) / static_cast<float>(std::max(shown.size, std::min<Index>(room, canvas.plain ? 2 : 3))), 300.0F);
    const auto left_of = [&](Index block) {
        return area.centre().x + width * (static_cast<float>(block - shown.first) - static_cast<float>(shown.size) / 2);
    };
    WiringPainter painter(canvas, view, y, rise);
    if (const Index first = std::max(shown.first, spec.prelude_layers),
        end = std::min(shown.end(), spec.prelude_layers + spec.layers);
        spec.loops > 1 && first < end)
        painter.draw_loop(left_of(first) - 4, left_of(end) + 4, y + drop + 29);
    float word_x = area.x;
    for (Index block = shown.first; block < shown.end(); ++block) {
        const bool holds_cursor = is_under_way(view) && block == at_cursor;
        const float x =
            painter.draw_block({left_of(block), y - rise - 22, width, rise + drop + 44}, block, holds_cursor);
        if (holds_cursor) word_x = x;
        if (canvas.plain)
            canvas.text(Point{left_of(block) + width / 2, y - rise - 32}, fmt::format("block {}", block + 1),
                        canvas.note().centred());
    }
    if (is_under_way(view)) draw_travelling_word(canvas, {word_x, y}, view);
    if (!canvas.plain) draw_guesses(canvas, {area.x + 8, guesses.y, area.w - 16, guesses.h}, view, room);
    return bottom;
}

}  // namespace blockscope
