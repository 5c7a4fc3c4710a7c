#include "app/draw/heatmap/heatmap.h"

#include <fmt/core.h>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/change_marks.h"
#include "app/session/compare/comparison.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

constexpr float matrix_foot_height = 15;

/// A pattern is 0 where its scores are masked, and is hatched there too.
RowReader sheet_reader(const View& view, const Sheet& sheet) {
    return [&view, &sheet](Index row, std::span<const Index> columns, std::span<float> values) {
        const Node& node = view.graph()[sheet.node];
        const Cell first = sheet.at(row, 0).cell;
        const TensorView& own = view.run.trace()[sheet.node];
        for (std::size_t i = 0; i < columns.size(); ++i)
            values[i] = own.at({first.plane, first.row, first.column + columns[i]});
        if (node.part != Part::Pattern) return;
        const float* scores = view.run.trace()[node.inputs[0]].address(first);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (values[i] == 0 && is_masked(scores[columns[i]])) values[i] = scores[columns[i]];
        }
    };
}

/// The sheet's row and column that show this cell, if it has it.
std::optional<std::pair<Index, Index>> place_in(const Sheet& sheet, const CellRef& ref) {
    const Index row = sheet.rows_are_planes ? ref.cell.plane - sheet.corner.plane : ref.cell.row - sheet.corner.row;
    const Index column = ref.cell.column - sheet.corner.column;
    if (!Range{0, sheet.rows}.contains(row) || !Range{0, sheet.columns}.contains(column) ||
        sheet.at(row, column) != ref)
        return std::nullopt;
    return std::pair(row, column);
}

void draw_pending(Canvas& canvas, Rect grid, const Sheet& sheet) {
    canvas.fill(grid, canvas.palette.well);
    if (grid.w < 5.0F * sheet.columns || grid.h < 5.0F * sheet.rows) return;
    for (Index row = 1; row < sheet.rows; ++row)
        canvas.fill({grid.x, grid.y + grid.h * row / sheet.rows - 0.5F, grid.w, 1}, canvas.palette.card);
    for (Index column = 1; column < sheet.columns; ++column)
        canvas.fill({grid.x + grid.w * column / sheet.columns - 0.5F, grid.y, 1, grid.h}, canvas.palette.card);
}

struct LitFrame {
    Range rows;
    Range columns;
    bool inspected = false;
};

/// Runs of lit cells: a whole row or column of operands gets one frame.
std::vector<LitFrame> lit_frames(const View& view, const Sheet& sheet) {
    std::vector<LitFrame> frames;
    if (const std::optional<CellRef>& row = view.focus.long_row; row && row->node == sheet.node) {
        if (const auto place = place_in(sheet, {row->node, {row->cell.plane, row->cell.row, sheet.corner.column}}))
            frames.push_back({{place->first, 1}, {0, sheet.columns}});
        return frames;
    }
    const CellRef last = sheet.at(sheet.rows - 1, sheet.columns - 1);
    for (auto lit = view.focus.lit.lower_bound(sheet.at(0, 0)); lit != view.focus.lit.end() && lit->first <= last;
         ++lit) {
        const auto place = place_in(sheet, lit->first);
        if (!place) continue;
        const auto [row, column] = *place;
        if (!frames.empty() && frames.back().rows == Range{row, 1} && frames.back().columns.end() == column) {
            ++frames.back().columns.size;
        } else if (!frames.empty() && frames.back().columns == Range{column, 1} && frames.back().rows.end() == row) {
            ++frames.back().rows.size;
        } else {
            frames.push_back({{row, 1}, {column, 1}, lit->second == Focus::inspected});
        }
    }
    return frames;
}

void outline_lit(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet) {
    for (const LitFrame& frame : lit_frames(view, sheet)) {
        const Rect rect = cell_rect(grid, sheet.rows, sheet.columns, frame.rows, frame.columns).inset(-0.5F);
        canvas.outline(rect, frame.inspected ? canvas.palette.ink : canvas.palette.of(view.graph()[sheet.node]),
                       frame.inspected ? 2.2F : 1.5F);
    }
}

/// Each edit of a scene is one cell.
void mark_edits(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet) {
    for (const AppliedIntervention& edit : view.run.trace().applied()) {
        if (!edit.overwrites()) continue;
        const Slice& cells = edit.cells;
        const auto place = place_in(sheet, {edit.node, {cells.planes.first, cells.rows.first, cells.columns.first}});
        if (!place) continue;
        const Rect cell = cell_rect(grid, sheet.rows, sheet.columns, {place->first, 1}, {place->second, 1});
        canvas.polygon({{cell.x, cell.y}, {cell.x + 7, cell.y}, {cell.x, cell.y + 7}}, canvas.palette.bad);
    }
}

std::string hovered_value(const View& view, const CellRef& ref) {
    if (!view.reached(ref.node)) return "not computed yet: click to go there";
    const float value = view.value(ref);
    const std::optional<float> before = value_before(view.run, ref);
    return before ? change_text(value, *before) : number_text(value);
}

}  // namespace

CellRef Sheet::at(Index row, Index column) const {
    return {
        node,
        {corner.plane + (rows_are_planes ? row : 0), corner.row + (rows_are_planes ? 0 : row), corner.column + column}};
}

Dim Sheet::row_dim(const Graph& graph) const {
    const Dim& whole = rows_are_planes ? graph[node].shape.planes : graph[node].shape.rows;
    return {whole.axis, rows, whole.first + (rows_are_planes ? corner.plane : corner.row)};
}

Dim Sheet::column_dim(const Graph& graph) const {
    const Dim& whole = graph[node].shape.columns;
    return {whole.axis, columns, whole.first + corner.column};
}

Sheet sheet_of(const Graph& graph, PlaneRef plane) {
    return {plane.node, {plane.plane, 0, 0}, graph[plane.node].shape.rows.size, graph[plane.node].shape.columns.size};
}

Sheet focused_sheet(const View& view, NodeId node) {
    // A plane with lit cells comes first, so that an inspected cell's operands are the ones on show.
    const auto lit = view.focus.lit.lower_bound({node, {}});
    if (lit != view.focus.lit.end() && lit->first.node == node)
        return sheet_of(view.graph(), {node, lit->first.cell.plane});
    const Dim& planes = view.graph()[node].shape.planes;
    const Index head = view.focus.head / heads_per_plane(view.run, node);
    return sheet_of(view.graph(), {node, std::clamp<Index>(head - planes.first, 0, planes.size - 1)});
}

Rect fit_grid(Rect area, Index rows, Index columns, Align align) {
    // A small matrix in a large panel grows, to be read from the back of a room.
    const float growth = std::clamp(
        std::min(area.w / 46 / static_cast<float>(columns), area.h / 30 / static_cast<float>(rows)), 1.0F, 1.5F);
    float w = std::clamp(area.w / static_cast<float>(columns), 0.0F, 46 * growth);
    float h = std::clamp(area.h / static_cast<float>(rows), 0.0F, 30 * growth);
    // Cells stay near square, unless they hold numbers or the grid would shrink to a sliver.
    if (w < numbered_cell.x || h < numbered_cell.y)
        w = std::min(w, std::max(h * 3, 40.0F / static_cast<float>(columns)));
    h = std::min(h, std::max(w * 1.6F, std::min(14.0F, (rows < 32 ? 160.0F : 320.0F) / static_cast<float>(rows))));
    const Point size{w * static_cast<float>(columns), h * static_cast<float>(rows)};
    return {area.x + (align == Align::Centre ? (area.w - size.x) / 2 : 0), area.y, size.x, size.y};
}

void draw_heatmap(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet, float scale, Index trail) {
    if (!canvas.shows(grid) || grid.w <= 0 || grid.h <= 0) return;
    if (view.reached(sheet.node)) {
        draw_cell_rows(canvas, grid, sheet.rows, sheet.columns, scale, sheet_reader(view, sheet));
    } else {
        draw_pending(canvas, grid, sheet);
    }
    annotate_heatmap(canvas, grid, view, sheet, trail);
}

void annotate_heatmap(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet, Index trail) {
    if (view.reached(sheet.node)) {
        mark_changed_cells(canvas, grid, view, sheet);
        mark_edits(canvas, grid, view, sheet);
    }
    // Without a `cell`, the one that is inspected is nobody's choice.
    if (!canvas.plain || view.scene.has(setting::cell)) outline_lit(canvas, grid, view, sheet);

    canvas.hit(grid, [grid, view, sheet, trail](Point at) {
        const auto [row, column] = cell_under(grid, sheet.rows, sheet.columns, at);
        const CellRef ref = sheet.at(row, column);
        return Hit{
            select_cell(view, ref, trail),
            fmt::format("{}: {}\n{}", title_of(view.run, ref.node), hovered_value(view, ref), cell_text(view.run, ref)),
            cell_rect(grid, sheet.rows, sheet.columns, {row, 1}, {column, 1})};
    });
}

Rect matrix_grid(const Canvas& canvas, Rect area, const View& view, const Sheet& sheet) {
    const float labels = row_label_width(canvas, view, sheet.row_dim(view.graph()));
    return fit_grid({area.x + labels, area.y, area.w - labels - 4, area.h - column_label_height - matrix_foot_height},
                    sheet.rows, sheet.columns, Align::Left);
}

void draw_matrix(Canvas& canvas, Rect area, const View& view, const Sheet& sheet, std::string_view title, Index trail) {
    if (!canvas.shows(area)) return;
    const Node& node = view.graph()[sheet.node];
    const Dim rows = sheet.row_dim(view.graph());
    const Dim columns = sheet.column_dim(view.graph());
    const float scale = saturating_scale(view, sheet.node);
    if (!title.empty()) canvas.text(area.cut_top(16, 3), title, canvas.note().in(canvas.palette.of(node)).bold());

    const Rect grid = matrix_grid(canvas, area, view, sheet);
    draw_heatmap(canvas, grid, view, sheet, scale, trail);
    label_rows(canvas, grid, view, rows, row_label_width(canvas, view, rows));
    label_columns(canvas, grid, view, columns);

    Rect foot{area.x, grid.bottom() + column_label_height,
              std::clamp(grid.right() - area.x, std::min(area.w, 250.0F), area.w), matrix_foot_height};
    cut_saturating_legend(canvas, foot, view, scale, !holds_shares(node));
    if (is_changed(view.run, sheet.node) && view.reached(sheet.node) && foot.w > 70) cut_change_key(canvas, foot);
    const std::string axes = axes_text(rows, columns);
    if (canvas.width(axes, canvas.tick()) <= foot.w) canvas.text(foot, axes, canvas.tick());
}

}  // namespace blockscope
