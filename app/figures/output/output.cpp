#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "app/draw/canvas/magnify.h"
#include "app/draw/heatmap/change_marks.h"
#include "app/draw/text/prose.h"
#include "app/figures/output/answer.h"
#include "app/figures/output/sampling_controls.h"
#include "app/figures/registry/figure.h"
#include "app/figures/training/pass_answers.h"
#include "app/figures/training/task_board.h"
#include "app/session/compare/comparison.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Hit token_hit(const View& view, Index position) {
    const bool decoded = position >= std::ssize(view.run.request.prompt);
    std::string tip =
        fmt::format("Token {}{}, id {}.", position + 1, decoded ? ", chosen by the model" : " of the prompt",
                    view.run.inference.ids()[position]);
    if (answer_reached(view, position))
        tip += fmt::format(" After it the model says {}.", view.run.word(view.run.answer_after(position)));
    return {select_token(position), tip};
}

/// The text so far as running chips, at most `max` around the chosen one. Decoded tokens are tinted.
std::vector<Span> token_spans(const Canvas& canvas, const View& view, float size, Index max) {
    const Palette& palette = canvas.palette;
    const Index end = view.call().tokens.end();
    const Index first = std::clamp<Index>(view.focus.token - max / 2, 0, std::max<Index>(0, end - max));
    std::vector<Span> spans;
    const auto skip_to = [&](Index position, Index hidden, std::string_view side) {
        return Hit{select_token(position),
                   fmt::format("{} {} these. Click for the nearest.", counted(hidden, "more token"), side)};
    };
    if (first > 0) spans.push_back({"… ", canvas.note(), skip_to(first - 1, first, "before")});
    for (Index position = first; position < std::min(end, first + max); ++position) {
        const bool chosen = position == view.focus.token;
        const bool decoded = position >= std::ssize(view.run.request.prompt);
        const Colour background = chosen ? palette.ink : decoded ? palette.tint(palette.good, 0.18F) : palette.well;
        spans.push_back({.text = "\u2009" + view.run.token_at(position) + "\u2009",
                         .style = {size, chosen ? palette.card : palette.ink},
                         .background = background,
                         .hit_at = [view, position](Point /*at*/) { return token_hit(view, position); }});
        spans.push_back({"  ", {size * 0.9F, palette.ink}});
    }
    if (first + max < end) spans.push_back({"…", canvas.note(), skip_to(first + max, end - first - max, "after")});
    return spans;
}

/// How a sampled token's probability follows from its logit.
std::string sampling_working(const View& view, const CellRef& ref, std::span<const float> chances) {
    const std::string own = fmt::format("At temperature 1, among all tokens, it has {}.", number_text(view.value(ref)));
    if (chances[ref.cell.column] == 0) return "It cannot be drawn. " + own;
    return fmt::format("That is softmax of the logits ÷ {}, over the {} that can be drawn. {}",
                       number_text(view.run.request.setup.sampling.temperature, 3),
                       counted(std::ssize(chances) - std::ranges::count(chances, 0.0F), "token"), own);
}

/// `ref` is the token's cell of the plain softmax.
void draw_probability(Canvas& canvas, Rect row, const View& view, const CellRef& ref, float label_width) {
    const Palette& palette = canvas.palette;
    // The default logit is the answer, which is not to be given away.
    const bool chosen =
        ref.cell.column == view.focus.logit && (view.reached(ref.node) || view.scene.has(setting::logit));
    const TextStyle style = canvas.note().sized(row.h > 22 ? 14 : 12).in(palette.ink);
    const Rect whole = row;
    canvas.text(row.cut_left(label_width, 4), view.run.word(ref.cell.column), chosen ? style.bold() : style);
    const Rect mark = is_changed(view.run, ref.node) ? row.cut_right(6, 2) : Rect{};
    const Rect number = row.cut_right(canvas.width("100.0%", style), 4);
    const Rect track = row.inset(0, std::max(row.h * 0.22F, row.h / 2 - 10));
    canvas.fill(track, palette.well, 2);
    if (!view.reached(ref.node)) return;

    const auto chances = view.run.chances_after(view.focus.token);
    const float chance = (*chances)[ref.cell.column];
    const bool sampled = !view.run.request.setup.sampling.greedy();
    if (track.w * chance >= 0.5F)
        canvas.fill({track.x, track.y, track.w * chance, track.h}, chosen ? palette.ink : palette.faint_ink, 2);
    if (sampled && chance == 0) {
        canvas.text(number, "never", style.in(palette.soft_ink).right());
    } else {
        canvas.text(number, fixed_text(100 * chance, 1) + "%", style.right());
    }
    const float before = view.run.with_baseline
                             ? (*view.run.with_baseline->other->chances_after(view.focus.token))[ref.cell.column]
                             : chance;
    const bool changed = value_gap(before, chance) != 0;
    if (changed) mark_changed_corner(canvas, {mark.x, mark.y, mark.w, mark.h / 2 + 4}, mark.w, palette.ink);
    const CellRef logit{view.graph()[ref.node].inputs[0], ref.cell};
    canvas.hit(whole, [=](Point /*at*/) {
        // A sampled probability is no cell of the graph, so the inspector gets its logit.
        return Hit{
            select_cell(view, sampled ? logit : ref),
            fmt::format("Token id {}: logit {}, probability {}.\n{}Click to see who pushed it.", ref.cell.column,
                        number_text(view.value(logit)), changed ? change_text(chance, before) : number_text(chance),
                        sampled ? sampling_working(view, ref, *chances) + "\n" : "")};
    });
}

void draw_probabilities(Canvas& canvas, Rect area, const View& view) {
    const CallRecord& call = view.graph().calls[view.focus.token_call];
    const NodeId node = call.probabilities;
    const std::span<const float> logits = view.run.trace()[call.logits].row(view.focus.token_row);
    if (!view.reached(node) && std::ssize(logits) > searched_vocabulary) {
        const std::string text =
            fmt::format("The last step gives each of {} a probability.", counted(std::ssize(logits), "token"));
        cut_paragraph(canvas, area, {{text, canvas.note()}});
        for (int bar = 0; bar < 20 && area.h >= 16; ++bar)
            canvas.fill(area.cut_top(16).inset(0, 3.5F), canvas.palette.well, 2);
        return;
    }
    const Index down = std::max<Index>(1, static_cast<Index>(area.h / 16));
    const Index across = down < std::min<Index>(6, std::ssize(logits)) && area.w > 260 ? 2 : 1;
    const Index count = std::min<Index>({down * across, std::ssize(logits), Index{20}});

    // Before they are computed, their order would give the answer away.
    std::vector<Index> ids(count);
    std::iota(ids.begin(), ids.end(), 0);
    if (view.reached(node)) {
        ids = *view.run.remember(fmt::format("likeliest {} {} {}", node, view.focus.token_row, count), [&] {
            return likeliest_ids(logits, *view.run.chances_after(view.focus.token), count);
        });
    }
    // A token that was chosen by name has a row, however unlikely it is.
    if (view.scene.has(setting::logit) && count > 1 && std::find(ids.begin(), ids.end(), view.focus.logit) == ids.end())
        ids.back() = view.focus.logit;

    const Index rows = (count + across - 1) / across;
    const float pitch = std::min(area.h / static_cast<float>(rows), area.h > 250 ? 44.0F : 28.0F);
    const float width = (area.w + 14) / static_cast<float>(across);
    float label_width = 0;
    for (Index i = 0; i < count; ++i)
        label_width = std::max(label_width,
                               canvas.width(view.run.word(ids[i]), canvas.body().sized(pitch > 22 ? 14 : 12).bold()));
    for (Index i = 0; i < count; ++i) {
        const Index column = i / rows;
        draw_probability(canvas,
                         {area.x + width * static_cast<float>(column), area.y + pitch * static_cast<float>(i % rows),
                          width - 14, pitch},
                         view, {node, {0, view.focus.token_row, ids[i]}}, std::min(label_width, width * 0.4F));
    }
}

/// As many tokens as leave most of the room to the rest.
void cut_tokens(Canvas& canvas, Rect& area, const View& view, bool roomy) {
    std::vector<Span> tokens;
    for (const Index max : {96, 64, 48, 32, 24, 16, 12, 8}) {
        if (!roomy && max > 24) continue;
        tokens = token_spans(canvas, view, roomy ? 17 : 13, max);
        if (prose_height(canvas, area.w, tokens) <= std::max(area.h * (roomy ? 0.5F : 0.25F), 19.0F)) break;
    }
    cut_paragraph(canvas, area, tokens, roomy ? 10 : 3);
}

/// What the model is for, what it read and what it said.
void cut_text_and_answer(Canvas& canvas, Rect& area, const View& view, bool roomy) {
    const NamedModel& source = view.run.source();
    const std::string caveat = context_caveat(view);
    const std::string about =
        source.origin == NamedModel::Origin::Untrained
            ? "The weights are untrained: the arithmetic is real, but the predictions mean nothing."
            : source.description;
    const TextStyle style = canvas.note().sized(roomy ? 14 : 12);
    if (!caveat.empty()) {
        cut_paragraph(canvas, area, {{caveat, style.in(canvas.palette.warning)}}, roomy ? 10 : 3);
    } else if (area.h < (shuffles_cups(source.task.get()) ? 250 : 186)) {
        canvas.text(area.cut_top(17, 3), about, style);
    } else {
        cut_paragraph(canvas, area, {{about, style}}, roomy ? 10 : 3);
    }
    if (!roomy || !cut_cups_board(canvas, area, view)) {
        if (!cut_cups_moves(canvas, area, view)) cut_tokens(canvas, area, view, roomy);
        const float verdict = roomy ? 64 : std::clamp(area.h * 0.22F, 38.0F, 52.0F);
        if (!roomy || !cut_answer_board(canvas, area, view))
            draw_verdict(canvas, area.cut_top(verdict, roomy ? 10 : 5), view, view.focus.token);
    }
    cut_pass_answers(canvas, area, view, roomy);
}

float draw_prediction(Canvas& canvas, Rect area, const View& view, bool roomy) {
    if (roomy) {
        Rect heading = area.cut_top(20, 2);
        const NodeId node = view.graph().calls[view.focus.token_call].probabilities;
        if (is_changed(view.run, node) && view.reached(node)) cut_change_key(canvas, heading);
        canvas.text(heading, fmt::format("Probabilities after token {}", view.focus.token + 1), canvas.body().bold());
    }
    // A long description or prompt pushes the rest down, and the panel scrolls.
    const float controls = sampling_controls_height(view);
    area.h = std::max(area.h, controls + 4 + (roomy ? 48 : 16));
    const float bottom = area.bottom();
    draw_sampling_controls(canvas, area.cut_bottom(controls, 4), view);
    draw_probabilities(canvas, area, view);
    return bottom;
}

}  // namespace

float draw_output(Canvas& canvas, Rect area, const View& view) {
    constexpr Point large{960, 340};
    area.h = std::max(area.h, 168.0F);
    const bool is_large = area.w >= large.x && area.h >= large.y;
    const bool roomy = is_large || (area.h > 420 && area.w > 400);
    // Where the text and the answers take much of the height, the probabilities stand beside them.
    const bool beside = is_large && (view.run.spec().loops > 1 || view.call().tokens.end() > 24 ||
                                     shuffles_cups(view.run.source().task.get()));
    return draw_magnified(canvas, area, magnification(area, large), [&](Rect rest) {
        const Rect right = beside ? rest.cut_right(rest.w * 0.32F, 28) : Rect{};
        canvas.fill({right.x - 14, right.y, 1, right.h}, canvas.palette.rule);
        cut_text_and_answer(canvas, rest, view, roomy);
        return std::max(rest.y - 10, draw_prediction(canvas, beside ? right : rest, view, roomy));
    });
}

}  // namespace blockscope
