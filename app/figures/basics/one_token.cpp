#include <algorithm>

#include "app/figures/basics/basics_figures.h"
#include "app/figures/basics/number_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/session/runs/narration.h"

namespace blockscope {
namespace {

/// The columns of the table of keys, from the left.
struct KeyColumns {
    explicit KeyColumns(Rect row, float vector) {
        token = row.cut_left(std::min(110.0F, row.w - 2 * vector - 216), 12);
        key = row.cut_left(vector, 16);
        score = row.cut_left(56, 16);
        weight = row.cut_left(56, 4);
        bar = row.cut_left(40, 16);
        value = row.cut_left(vector);
    }
    Rect token, key, score, weight, bar, value;
};

float draw_one_token(Canvas& canvas, Rect area, const View& view) {
    constexpr Index max_keys = 12;
    const HeadRecord& head = block_of_token(view).heads[view.focus.head];
    const Index row = view.focus.token_row;
    const Colour blue = canvas.palette.attention;
    const Dim& keys = view.graph()[head.scores.node].shape.columns;
    const Index end = view.focus.token + 1 - keys.first;
    const Index first = std::max<Index>(0, end - max_keys);
    const float vector = std::clamp((area.w - 310) / 2, 76.0F, view.run.spec().head_width > 2 ? 220.0F : 104.0F);
    const float pitch = std::clamp((area.h - 130) / static_cast<float>(end - first), 20.0F, 34.0F);
    const TextStyle heading = canvas.body().in(blue).bold();
    const std::string word = quoted_token(view);

    const KeyColumns top(area.cut_top(28, 14), vector);
    canvas.text(top.token, "query", heading.right());
    draw_number_row(canvas, top.key, view, head.query, row, blue);
    canvas.text(Point{top.score.x, top.score.centre().y}, "what " + word + " looks for", canvas.note());

    const KeyColumns titles(area.cut_top(18, 3), vector);
    canvas.text(titles.token, first > 0 ? "last tokens" : "token", canvas.note().right());
    canvas.text(titles.key, "key", heading);
    canvas.text(titles.score, "score", heading);
    canvas.text(Point{titles.weight.x, titles.weight.centre().y}, "attention weight", heading.sized(12));
    canvas.text(titles.value, "value", heading);
    for (Index key = first; key < end; ++key) {
        const KeyColumns line(area.cut_top(pitch - 4, 4), vector);
        const CellRef weight{head.pattern.node, {head.pattern.plane, row, key}};
        canvas.text(line.token, view.run.token_at(keys.first + key), canvas.body().sized(15).right());
        draw_number_row(canvas, line.key, view, head.keys, key, blue);
        draw_number(canvas, line.score, view, {head.scores.node, {head.scores.plane, row, key}}, blue);
        draw_number(canvas, line.weight, view, weight, blue);
        if (Rect bar = line.bar.inset(0, line.bar.h * 0.25F); view.reached(weight.node))
            canvas.fill(bar.cut_left(bar.w * std::clamp(view.value(weight), 0.0F, 1.0F)), blue, 2);
        draw_number_row(canvas, line.value, view, head.values, key, blue);
    }

    area.cut_top(4);
    const KeyColumns bottom(area.cut_top(34), vector);
    canvas.fill({bottom.value.x, bottom.value.y, bottom.value.w - 2, 1.5F}, canvas.palette.ink);
    const Rect mix{bottom.value.x, bottom.value.y + 6, bottom.value.w, 28};
    canvas.text(Point{mix.x - 12, mix.centre().y}, "the mix that " + word + " fetches", heading.right());
    draw_number_row(canvas, mix, view, head.output, row, blue);
    return area.y;
}

}  // namespace

Figure one_token_figure() {
    return {"one-token", "Attention for one token",
            "The chosen head's query, keys, scores, attention weights and values, for the chosen token.",
            block_token_and_head, enlarged_figure<draw_one_token>};
}

}  // namespace blockscope
