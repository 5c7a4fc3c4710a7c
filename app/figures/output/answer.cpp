#include "app/figures/output/answer.h"

namespace blockscope {

float draw_cups(Canvas& canvas, Rect area, std::string_view order) {
    const float width = area.h * 0.82F;
    for (const char letter : order) {
        const Rect cup = area.cut_left(width, 2);
        const float taper = width * 0.17F;
        std::vector<Point> shape{{cup.x + taper, cup.y + 1},
                                 {cup.right() - taper, cup.y + 1},
                                 {cup.right() - 1, cup.bottom() - 1},
                                 {cup.x + 1, cup.bottom() - 1}};
        // Three shades, so that a cup can be followed without reading its letter.
        const Colour shade = canvas.palette.tint(canvas.palette.ink, letter == 'A' ? 0 : letter == 'B' ? 0.22F : 0.85F);
        canvas.polygon(shape, shade);
        shape.insert(shape.end(), {shape[0], shape[1]});
        canvas.line(std::move(shape), canvas.palette.ink, 1.3F);
        canvas.text(Point{cup.centre().x, cup.centre().y + 1}, std::string(1, letter),
                    TextStyle{area.h * 0.46F, Palette::ink_on(shade)}.bold().centred());
    }
    return (width + 2) * static_cast<float>(order.size());
}

bool answer_reached(const View& view, Index position) {
    return view.reached(view.graph().calls[view.run.call_of(position)].probabilities);
}

float draw_answer(Canvas& canvas, Rect area, const Run& run, Index token) {
    if (shuffles_cups(run.source().task.get())) return draw_cups(canvas, area, run.word(token));
    const TextStyle style = canvas.body().sized(std::min(area.h * 0.6F, 20.0F)).bold().centred();
    const Rect box{area.x, area.y, std::min(area.w, std::max(area.h, canvas.width(run.word(token), style) + 16)),
                   area.h};
    canvas.outline(box.inset(0.5F), canvas.palette.ink, 1.3F, 5);
    canvas.text(box.inset(4, 0), run.word(token), style);
    return box.w;
}

void draw_verdict(Canvas& canvas, Rect area, const View& view, Index position) {
    const Palette& palette = canvas.palette;
    const std::optional<Index> right = view.run.right_answer_after(position);
    const Index answer = view.run.answer_after(position);
    const bool reached = answer_reached(view, position);
    const float width = std::min(std::max(area.h * 2.2F, 92.0F), area.w * 0.36F);

    Rect own = area.cut_left(right ? width : area.w, 6);
    canvas.text(own.cut_top(14, 2), right ? "the model says" : "the model's next token", canvas.tick());
    if (reached) draw_answer(canvas, own, view.run, answer);
    if (!reached) canvas.text(own, "not yet", canvas.body().in(palette.faint_ink));
    if (!right) return;

    Rect known = area.cut_left(width, 4);
    canvas.text(known.cut_top(14, 2), "right answer", canvas.tick());
    draw_answer(canvas, known, view.run, *right);
    area.cut_top(16);
    if (reached)
        canvas.text(area, answer == right ? "✓ correct" : "✗ wrong",
                    canvas.body().sized(14).in(answer == right ? palette.good : palette.bad).bold());
}

}  // namespace blockscope
