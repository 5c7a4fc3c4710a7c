#include "app/figures/compare/gap_map.h"

#include <fmt/core.h>

#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/gap_scale.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/session/compare/branch_gaps.h"
#include "app/session/compare/comparison.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

std::string writer_words(const View& view, Index column) {
    if (column == 0) return "The embedding";
    return fmt::format("{} in {}", column % 2 == 1 ? "Attention" : "The FFN",
                       place_text(view.run.spec(), view.call().blocks[(column - 1) / 2].place));
}

void label_writers(Canvas& canvas, Rect grid, const View& view, Index columns) {
    const Palette& palette = canvas.palette;
    const Rect bands{grid.x, grid.y - 16, grid.w, 15};
    const auto band = [&](Index column, Colour colour, std::initializer_list<std::string> names) {
        const Rect box = span_of_columns(bands, {column, 1}, columns);
        canvas.fill(box.inset(box.w > 4 ? 0.5F : 0, 0), colour, box.w > 8 ? 2 : 0);
        write_fitting(canvas, box.inset(box.w > 20 ? 2 : 0, 0), names,
                      canvas.tick().in(Palette::ink_on(colour)).centred());
        canvas.tip(box, writer_words(view, column));
    };
    band(0, palette.stream, {"embedding", "embed", "E"});
    const std::vector<BlockRecord>& blocks = view.call().blocks;
    const auto stride = static_cast<Index>(std::ceil(10 * static_cast<float>(columns) / grid.w));
    for (Index i = 0; i < std::ssize(blocks); ++i) {
        band(2 * i + 1, palette.attention, {"attention", "attn", "A"});
        band(2 * i + 2, palette.ffn, {"FFN", "F"});
        if (i % stride != 0) continue;
        const Rect box = span_of_columns({grid.x, grid.bottom() + 1, grid.w, 13}, {2 * i + 1, 2}, columns);
        const bool roomy = stride == 1 && box.w > 50;
        const std::string number = std::to_string(i + 1);
        write_fitting(canvas, box.inset(std::min(0.0F, box.w / 2 - 11), 0),
                      {roomy ? place_text(view.run.spec(), blocks[i].place) : number, number}, canvas.tick().centred());
    }
}

}  // namespace

void cut_gap_map(Canvas& canvas, Rect& area, const View& view, const Comparison* comparison, std::string_view title) {
    cut_section(canvas, area, title,
                "Each cell is the largest gap between the two runs in what one part adds to one token's stream.");
    const auto found = view.run.remember(fmt::format("branch gaps {} {}", title, view.focus.call),
                                         [&] { return branch_gaps(view, comparison); });
    const Dim rows = view.graph()[view.call().embedding].shape.rows;
    const Index columns = std::ssize(found->writers);
    const GapScale scale{found->sizes.empty() ? 1 : saturating_scale(view, found->sizes, 95)};

    const float labels = row_label_width(canvas, view, rows);
    Rect grid{area.x + labels, 0, std::min(area.w - labels, 130 * static_cast<float>(columns)),
              std::clamp(area.h - 50 - scale.note_height(), 20.0F, 26 * static_cast<float>(rows.size))};
    scale.cut_note(canvas, area, grid, rows.size, columns);
    area.cut_top(17);
    grid.y = area.cut_top(grid.h, 16).y;
    // Columns past the cursor are grey.
    Index reached = 0;
    while (reached < columns && view.reached(found->writers[reached])) ++reached;
    canvas.fill(span_of_columns(grid, {reached, columns - reached}, columns), canvas.palette.well);
    if (reached > 0) {
        draw_cells(canvas, span_of_columns(grid, {0, reached}, columns), rows.size, reached, scale.end / scale.unit(),
                   [&](Index row, Index column) { return found->gaps[row * columns + column] / scale.unit(); });
    }
    label_rows(canvas, grid, view, rows, labels);
    label_writers(canvas, grid, view, columns);
    canvas.hit(grid, [=](Point at) {
        const auto [row, column] = cell_under(grid, rows.size, columns, at);
        const float gap = found->gaps[row * columns + column];
        const std::string what = column >= reached ? "not computed yet"
                                 : gap < 0         ? "the other run has no such numbers"
                                 : gap == 0        ? "exactly equal"
                                                   : "the largest gap is " + number_text(gap, 3);
        const Index token = rows.first + row + 1;
        Changes visit = move_to_node(view, found->writers[column]);
        visit.push_back(setting::token.to(token));
        return Hit{visit, fmt::format("{}, at token {}: {}.", writer_words(view, column), token, what),
                   cell_rect(grid, rows.size, columns, {row, 1}, {column, 1})};
    });

    Rect foot = area.cut_top(15);
    foot.w = std::clamp(grid.right() - foot.x, std::min(foot.w, 320.0F), foot.w);
    if (std::ranges::none_of(found->gaps, [](float gap) { return gap > 0; })) {
        foot.cut_right(canvas.text(foot, "every gap is 0", canvas.tick().right()), 8);
    } else {
        cut_legend(canvas, foot, "0", (colours_saturate(view) ? "≥ " : "") + number_text(scale.end, 2), false);
        if (foot.w > 190) foot.cut_right(canvas.text(foot, "largest gap", canvas.tick().right()), 8);
    }
    canvas.text(foot, "tokens ↓  blocks →", canvas.tick());
}

}  // namespace blockscope
