#pragma once

#include <span>
#include <string>

#include "app/draw/canvas/canvas.h"
#include "app/draw/heatmap/cells.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// A rectangle of one tensor's cells.
struct Sheet {
    NodeId node = no_node;
    Cell corner;
    Index rows = 1;
    Index columns = 1;
    /// The rows are the tensor's planes, at the corner's row: one token's heads.
    bool rows_are_planes = false;

    CellRef at(Index row, Index column) const;
    Dim row_dim(const Graph& graph) const;
    Dim column_dim(const Graph& graph) const;
};

Sheet sheet_of(const Graph& graph, PlaneRef plane);
/// The plane of the chosen head, or the only one.
Sheet focused_sheet(const View& view, NodeId node);

/// The end of a colour scale that holds every finite value of the tensor, rounded up to two digits.
float scale_of(const View& view, NodeId node);
float scale_of(std::span<const float> values);

/// A real model has a few numbers far larger than the rest, and on their scale all others would be blank. Its pictures
/// use a scale that holds `percent` of the values, and a legend that says so. For a small model these are the plain
/// ones.
bool colours_saturate(const View& view);
float saturating_scale(const View& view, std::span<const float> values, Index percent = 97);
float saturating_scale(const View& view, NodeId node);
void cut_saturating_legend(Canvas& canvas, Rect& row, const View& view, float scale, bool signed_values = true);

/// Whether its numbers are a softmax's, from 0 to 1.
bool holds_shares(const Node& node);
/// "±2.1", or for shares "0–1": a scale where there is no room for its legend.
std::string scale_text(const Node& node, float scale);

/// The largest grid in `area` for these cells, at its top and centred or at its left.
Rect fit_grid(Rect area, Index rows, Index columns, Align align = Align::Centre);

/// Draws the cells: grey past the cursor, hatched where masked, with their numbers where there is room and the
/// inspected cell and its operands outlined. A click inspects a cell, keeping `trail` cells of the inspector's trail.
void draw_heatmap(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet, float scale, Index trail = 0);

/// All of that but the cells' colours and numbers, for a figure that has drawn those itself.
void annotate_heatmap(Canvas& canvas, Rect grid, const View& view, const Sheet& sheet, Index trail = 0);

/// Writes what the rows or columns are beside a grid, as many as fit, with the chosen token in bold.
void label_rows(Canvas& canvas, Rect grid, const View& view, const Dim& rows, float width);
void label_columns(Canvas& canvas, Rect grid, const View& view, const Dim& columns);
float row_label_width(const Canvas& canvas, const View& view, const Dim& rows);
constexpr float column_label_height = 14;

/// "tokens ↓  columns →"
std::string axes_text(const Dim& rows, const Dim& columns);

/// Draws the colour scale at the right of `row`, and takes it off. `signed_values` is false for shares from 0 to 1.
void cut_legend(Canvas& canvas, Rect& row, float scale, bool signed_values = true);
void cut_legend(Canvas& canvas, Rect& row, std::string_view low, std::string_view high, bool signed_values = true);

/// Where draw_matrix puts the cells of a matrix without a title.
Rect matrix_grid(const Canvas& canvas, Rect area, const View& view, const Sheet& sheet);

/// A heat map with its title, labelled axes and legend, fitted into `area`.
void draw_matrix(Canvas& canvas, Rect area, const View& view, const Sheet& sheet, std::string_view title,
                 Index trail = 0);

}  // namespace blockscope
