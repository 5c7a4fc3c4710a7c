#include <fmt/core.h>

#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/gap_scale.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/figures/compare/differences.h"
#include "app/session/compare/comparison.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

std::optional<float> value_in_b(const View& a, const CellRef& ref) {
    const Comparison& comparison = *a.run.with_b;
    const std::optional<CellRef> theirs = counterpart(comparison.forward, ref);
    if (!theirs) return std::nullopt;
    return comparison.other->trace()[theirs->node].at(theirs->cell);
}

void draw_difference(Canvas& canvas, Rect grid, const View& a, const Sheet& sheet, float scale, float unit) {
    draw_cells(canvas, grid, sheet.rows, sheet.columns, scale / unit, [&](Index row, Index column) {
        const CellRef ref = sheet.at(row, column);
        const std::optional<float> theirs = value_in_b(a, ref);
        // Hatched: masked, or not in B.
        return !theirs || std::isinf(*theirs) ? -INFINITY : value_gap(a.value(ref), *theirs) / unit;
    });
    canvas.outline(grid, canvas.palette.rule);
    canvas.hit(grid, [=, view = a](Point at) {
        const auto [row, column] = cell_under(grid, sheet.rows, sheet.columns, at);
        const CellRef ref = sheet.at(row, column);
        const float ours = view.value(ref);
        const std::optional<float> theirs = value_in_b(view, ref);
        const std::string sum = theirs ? fmt::format("B {} − A {} = {}", number_text(*theirs, 7), number_text(ours, 7),
                                                     number_text(value_gap(ours, *theirs)))
                                       : "B has no such cell.";
        return Hit{select_cell(view, ref), sum + "\n" + cell_text(view.run, ref),
                   cell_rect(grid, sheet.rows, sheet.columns, {row, 1}, {column, 1})};
    });
}

/// For a real model, from a sample: its largest gaps would leave all the others blank.
float difference_scale(const View& a, const Sheet& sheet) {
    const Comparison& comparison = *a.run.with_b;
    std::vector<float> gaps;
    const Index cells = sheet.rows * sheet.columns;
    for (Index i = 0; colours_saturate(a) && i < cells; i += cells / 4096 * 2 + 1) {
        const CellRef ref = sheet.at(i / sheet.columns, i % sheet.columns);
        const std::optional<float> theirs = value_in_b(a, ref);
        const float gap = theirs ? value_gap(a.value(ref), *theirs) : 0;
        if (gap != 0) gaps.push_back(gap);
    }
    return gaps.empty() ? scale_of({&comparison.forward[sheet.node].largest, 1}) : saturating_scale(a, gaps);
}

}  // namespace

NodeId subtracted_tensor(const View& a) {
    const NodeId wanted = a.focus.trail.back().node;
    for (NodeId id = wanted; id >= 0; --id) {
        if (a.run.with_b->forward[id].compared > 0 && (id == wanted || a.graph()[id].is_step())) return id;
    }
    return no_node;
}

void cut_difference_maps(Canvas& canvas, Rect& area, const View& a, float height) {
    const float end = area.y + height;
    const NodeId wanted = a.focus.trail.back().node;
    const NodeId node = subtracted_tensor(a);
    cut_section(canvas, area, node == no_node ? "B − A" : "B − A in " + op_words(a.run, node),
                "B's numbers minus A's, at the cursor or the inspected cell.");
    if (node != wanted) {
        cut_paragraph(canvas, area,
                      {{fmt::format("B has nothing like {}{}.", op_words(a.run, wanted),
                                    node == no_node ? "" : ", so this is the last op before it that both have"),
                        canvas.tick()}});
    }
    if (node == no_node) return;
    const Sheet chosen = focused_sheet(a, node);
    const Dim rows = chosen.row_dim(a.graph());
    const Dim& planes = a.graph()[node].shape.planes;
    const Index shown = area.w / static_cast<float>(planes.size) >= 85 ? planes.size : 1;
    const TensorGap& gap = a.run.with_b->forward[node];
    const GapScale scale{difference_scale(a, chosen)};

    const float labels = row_label_width(canvas, a, rows);
    const float titles = planes.axis == Axis::Head ? 14 : 0;
    const float pitch = (area.w - labels) / static_cast<float>(shown);
    const float room = std::max(end - area.y - titles - column_label_height - 17 - scale.note_height(),
                                std::min(10.0F * static_cast<float>(chosen.rows), 100.0F));
    Rect grid = fit_grid({area.x + labels, 0, pitch - 8, room}, chosen.rows, chosen.columns, Align::Left);
    scale.cut_note(canvas, area, grid, chosen.rows, chosen.columns);
    const Rect heading = area.cut_top(titles);
    grid.y = area.cut_top(grid.h, column_label_height + 1).y;
    label_rows(canvas, grid, a, rows, labels);
    for (Index i = 0; i < shown; ++i, grid.x += pitch) {
        const Sheet sheet = shown == 1 ? chosen : sheet_of(a.graph(), {node, i});
        if (titles > 0) {
            canvas.text(Point{grid.x, heading.y + 6}, fmt::format("head {}", planes.first + sheet.corner.plane + 1),
                        canvas.tick());
        }
        draw_difference(canvas, grid, a, sheet, scale.end, scale.unit());
        label_columns(canvas, grid, a, sheet.column_dim(a.graph()));
    }

    Rect foot = area.cut_top(15);
    foot.w = std::clamp(grid.right() - pitch - foot.x, std::min(foot.w, 380.0F), foot.w);
    if (gap.differing == 0) {
        foot.cut_right(canvas.text(foot, "every difference is 0", canvas.tick().right()), 8);
    } else {
        cut_saturating_legend(canvas, foot, a, scale.end);
        if (!gap.is_real()) foot.cut_right(canvas.text(foot, "rounding-sized", canvas.tick().bold().right()), 8);
    }
    const std::string axes = axes_text(rows, chosen.column_dim(a.graph()));
    canvas.text(canvas.width(axes, canvas.tick()) <= foot.w ? foot : area.cut_top(15), axes, canvas.tick());
}

}  // namespace blockscope
