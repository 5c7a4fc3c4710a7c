#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/figures/basics/basics_figures.h"
#include "app/figures/basics/number_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"
#include "engine/graph/sampling.h"

namespace blockscope {
namespace {

struct HeadColumns {
    explicit HeadColumns(Rect row) {
        word = row.cut_left(78, 10);
        column = row.cut_left(std::min(208.0F, row.w - 250), 12);
        logit = row.cut_left(56, 12);
        power = row.cut_left(72, 14);
        probability = row.cut_left(56, 4);
        bar = row.cut_left(std::min(row.w, 80.0F));
    }
    Rect word, column, logit, power, probability, bar;
};

/// A small vocabulary whole; of a large one, the likeliest.
std::vector<Index> words_on_show(const View& view, std::span<const float> logits) {
    constexpr Index max_words = 10;
    if (std::ssize(logits) > max_words)
        return *view.run.remember(fmt::format("head words {}", view.focus.token),
                                  [&] { return likeliest_ids(logits, logits, max_words - 2); });
    std::vector<Index> ids(logits.size());
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
}

std::string power_text(double power) {
    return power < 1e5 && power >= 0.005   ? fixed_text(power, 2)
           : power < 0.005 && power > 1e-9 ? "0.00"
                                           : number_text(power, 3);
}

float draw_output_head(Canvas& canvas, Rect area, const View& view) {
    const Palette& palette = canvas.palette;
    const CallRecord& call = view.graph().calls[view.focus.token_call];
    const Index row = view.focus.token_row;
    const std::span<const float> logits = view.run.trace()[call.logits].row(row);
    const std::vector<Index> ids = words_on_show(view, logits);
    const NodeId matrix = view.graph()[call.head].inputs[1];
    const bool is_tied = view.graph()[matrix].shape.rows.axis == Axis::Vocabulary;
    const bool with_softmax = view.reached(call.probabilities) ||
                              (view.reached(call.logits) && view.focus.trail.back().node == call.probabilities);
    const float pitch = std::clamp((area.h - 92) / static_cast<float>(ids.size()), 19.0F, 30.0F);
    const TextStyle heading = canvas.note().in(palette.ink).bold();

    const HeadColumns top(area.cut_top(pitch - 2, 10));
    canvas.text(top.word, "last row", heading.right());
    draw_number_row(canvas, top.column, view, {call.final_norm}, row, palette.stream);
    canvas.text(Point{top.logit.x, top.logit.centre().y}, "the finished row of " + quoted_token(view), canvas.note());

    const HeadColumns titles(area.cut_top(16, 3));
    canvas.text(titles.word, "next word", heading.right());
    canvas.text(titles.column, "its column of the output head", heading);
    canvas.text(titles.logit, "logit", heading);
    if (with_softmax) {
        canvas.text(titles.power, "exp(logit)", heading.right());
        canvas.text(Point{titles.probability.x, titles.probability.centre().y}, "probability", heading);
    }
    for (const Index id : ids) {
        const HeadColumns line(area.cut_top(pitch - 2, 2));
        const CellRef probability{call.probabilities, {0, row, id}};
        canvas.text(line.word, view.run.word(id), canvas.body().sized(14).right());
        is_tied ? draw_number_row(canvas, line.column, view, {matrix}, id, palette.stream)
                : draw_number_column(canvas, line.column, view, matrix, id, palette.stream);
        draw_number(canvas, line.logit, view, {call.logits, {0, row, id}}, palette.stream);
        if (!with_softmax) continue;
        canvas.text(line.power, power_text(std::exp(static_cast<double>(logits[id]))), canvas.body().right());
        draw_number(canvas, line.probability, view, probability, palette.stream);
        if (Rect bar = line.bar.inset(0, line.bar.h * 0.25F); view.reached(probability.node))
            canvas.fill(bar.cut_left(bar.w * std::clamp(view.value(probability), 0.0F, 1.0F)), palette.ink, 2);
    }
    if (!with_softmax) return area.y;

    const double total = *view.run.remember(fmt::format("total of powers {}", view.focus.token), [&] {
        return std::accumulate(logits.begin(), logits.end(), 0.0,
                               [](double sum, double logit) { return sum + std::exp(logit); });
    });
    const HeadColumns sum(area.cut_top(24));
    canvas.fill({sum.power.x, sum.power.y + 1, sum.power.w, 1.5F}, palette.ink);
    canvas.text(Point{sum.power.x, sum.power.centre().y + 2}, "total over all " + counted(std::ssize(logits), "word"),
                canvas.note().right());
    canvas.text(Point{sum.power.right(), sum.power.centre().y + 2}, power_text(total), canvas.body().bold().right());
    return area.y;
}

}  // namespace

Figure output_head_figure() {
    return {"output-head", "From the last row to the next word",
            "The output head gives each token a logit, and softmax turns the logits into probabilities.", after_token,
            enlarged_figure<draw_output_head, 300>};
}

}  // namespace blockscope
