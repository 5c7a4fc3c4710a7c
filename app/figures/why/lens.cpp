#include <fmt/core.h>

#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/layer_map.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The text is cut into pages from its end, so that choosing a token on a page does not move it.
Range page_of_tokens(const View& view, Index size) {
    const Index count = view.call().tokens.end();
    const Index end = count - (count - 1 - view.focus.token) / size * size;
    const Index first = std::max<Index>(0, end - size);
    return {first, std::min(size, count - first)};
}

/// A long word is set smaller before it is cut.
void write_lens_word(Canvas& canvas, Rect cell, const std::string& word, const TextStyle& style) {
    canvas.text(cell.inset(1, 0), word, shrunk_to_fit(canvas, word, style.centred(), cell.w - 5, 10));
}

void draw_lens_cells(Canvas& canvas, Rect grid, const View& view, const LensGrid& lens, Range tokens) {
    const Index blocks = std::ssize(lens);
    for (Index block = 0; block < blocks; ++block) {
        for (Index i = 0; i < tokens.size; ++i) {
            const Rect cell = cell_rect(grid, blocks, tokens.size, {block, 1}, {i, 1}).inset(0.5F);
            if (!canvas.shows(cell)) continue;
            const LensReading& reading = lens[block][i];
            const Colour colour = canvas.palette.value(reading.chance);
            canvas.fill(cell, colour);
            write_lens_word(canvas, cell, view.run.word(reading.likeliest),
                            {cell.h > 30 ? 14.0F : 12.0F, Palette::ink_on(colour)});
            canvas.hit(cell, [view, reading, block, position = tokens.first + i](Point /*at*/) {
                return Hit{
                    select_token(position),
                    fmt::format("After {}, the likeliest token to follow {} is {}, at {}.",
                                block_label(view.run, block), quoted_word(view.run, view.run.inference.ids()[position]),
                                quoted_word(view.run, reading.likeliest), percent_text(reading.chance))};
            });
        }
    }
    canvas.outline(cell_rect(grid, blocks, tokens.size, {0, blocks}, {view.focus.token - tokens.first, 1}),
                   canvas.palette.ink, 2);
}

/// A dot for each layer on a scale of logarithms, with rank 1 at the right.
void draw_ranks(Canvas& canvas, Rect rows, const View& view, const LensGrid& column) {
    const Index blocks = std::ssize(column);
    const Index last = view.run.spec().vocabulary;
    const Rect numbers = rows.cut_right(44, 10);
    rows.cut_left(6);
    std::vector<Point> points;
    for (Index block = 0; block < blocks; ++block) {
        const LensReading& reading = column[block].front();
        const Rect row = cell_rect(rows, blocks, 1, {block, 1}, {0, 1});
        const auto share = static_cast<float>(std::log(reading.answer_rank) / std::log(std::max<Index>(last, 2)));
        points.push_back({row.right() - row.w * share, row.centre().y});
        canvas.line({{row.x, row.centre().y}, {row.right(), row.centre().y}}, canvas.palette.well);
        canvas.text(Rect{numbers.x, row.y, numbers.w, row.h}, grouped(reading.answer_rank),
                    (reading.answer_rank == 1 ? canvas.note().in(canvas.palette.ink).bold() : canvas.note()).right());
        canvas.tip(row, fmt::format("After {} it has rank {} and probability {}.", block_label(view.run, block),
                                    grouped(reading.answer_rank), number_text(reading.answer_chance, 3)));
    }
    canvas.line(points, canvas.palette.ink, 1.5F);
    for (const Point point : points) canvas.dot(point, 3.5F, canvas.palette.ink);
    const Rect foot{rows.x, rows.bottom() + 6, rows.w, 16};
    canvas.text(foot, grouped(last), canvas.tick());
    canvas.text(foot, "1", canvas.tick().right());
}

std::string lens_finding(const View& view, const Finding<LensGrid>& column) {
    const std::string answer = quoted_word(view.run, view.focus.logit);
    if (!column.current) return "";
    Index from = std::ssize(*column.value);
    while (from > 0 && (*column.value)[from - 1].front().answer_rank == 1) --from;
    if (from == std::ssize(*column.value))
        return fmt::format("{} ends at rank {}.", answer, grouped(column.value->back().front().answer_rank));
    return fmt::format("After {}, the model's guess is {} from {} on.", quoted_token(view), answer,
                       block_label(view.run, from));
}

float draw_lens(Canvas& canvas, Rect area, const View& view) {
    const Index blocks = view.run.spec().executed_layers();
    const float labels = block_label_width(canvas, view.run);
    const float ranks_width = std::clamp(area.w * 0.17F, 120.0F, 200.0F);
    const float room = area.w - labels - ranks_width - 14;
    const Range tokens = page_of_tokens(view, std::max<Index>(1, static_cast<Index>(room / 56)));

    std::vector<ChipGroup> groups{metric_chips(view, {view.focus.logit}, view.focus.token).front()};
    groups.front().label = "Follow the rank of";
    if (const Index count = view.call().tokens.end(); tokens.size < count) {
        groups.push_back(
            {"",
             {{"‹", tokens.first > 0 ? select_token(tokens.first - 1) : Changes{}, false, "Earlier tokens"},
              {fmt::format("tokens {} to {} of {}", tokens.first + 1, tokens.end(), count), {}, true},
              {"›", tokens.end() < count ? select_token(tokens.end()) : Changes{}, false, "Later tokens"}}});
    }
    cut_chip_groups(canvas, area, groups);
    const Finding<LensGrid> column = lens_at_token(view);
    const Finding<LensGrid> lens = lens_over(view, tokens);
    cut_caption(canvas, area, lens_finding(view, column),
                "Each cell is the next token that the model would guess if it stopped after that layer: its final norm "
                "and head, run early.");
    if (!lens.current) return draw_missing(canvas, area, lens.problem);

    Rect head{area.x + labels, area.y, std::min(room, 110 * static_cast<float>(tokens.size)), area.h};
    const Rect words = head.cut_top(16, 3);
    for (Index i = 0; i < tokens.size; ++i) {
        write_lens_word(canvas, span_of_columns(words, {i, 1}, tokens.size), view.run.token_at(tokens.first + i),
                        canvas.body().bold());
    }
    canvas.text(Rect{area.x, words.y, labels - 6, words.h}, "after", canvas.tick().right());
    Rect grid{area.x, head.y, head.right() - area.x,
              std::clamp((head.h - 24) / static_cast<float>(blocks), 17.0F, 60.0F) * static_cast<float>(blocks)};
    cut_block_labels(canvas, grid, view.run);
    draw_lens_cells(canvas, grid, view, *lens.value, tokens);
    Rect foot{area.x, grid.bottom() + 6, grid.right() - area.x, 16};
    cut_legend(canvas, foot, 1, false);
    canvas.text(foot, "probability of the guess", canvas.tick().right());

    const Rect ranks{grid.right() + 14, grid.y, ranks_width, grid.h};
    canvas.text(Rect{ranks.x, words.y, ranks.w, words.h}, "rank of " + quoted_word(view.run, view.focus.logit),
                canvas.note().right());
    if (!column.current) return std::max(foot.bottom(), draw_missing(canvas, ranks, column.problem));
    draw_ranks(canvas, ranks, view, *column.value);
    return foot.bottom();
}

}  // namespace

Figure lens_figure() {
    return {"lens", "Logit lens", "What the model would guess after each layer, at each token.",
            fixed_subtitle("In which layer does the answer appear?"), magnified_figure<draw_lens>};
}

}  // namespace blockscope
