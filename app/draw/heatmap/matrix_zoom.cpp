#include "app/draw/heatmap/matrix_zoom.h"

#include <fmt/core.h>

#include <cmath>

#include "app/draw/text/chips.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The rows or the columns of a magnified matrix.
struct LensAxis {
    Index size = 1;
    /// As many as can show their numbers.
    Index fewest = 1;
    double centre = 0;

    Index count(double zoom) const {
        return std::clamp<Index>(std::llround(size / zoom), std::min(fewest, size), size);
    }
    /// The centre, moved so that the cells on show lie inside the matrix.
    double kept_centre(double zoom) const { return std::clamp(centre, count(zoom) / 2.0, size - count(zoom) / 2.0); }
    Range shown(double zoom) const { return {std::llround(kept_centre(zoom) - count(zoom) / 2.0), count(zoom)}; }
    /// `at` and `drag` are shares of the grid, `at` from its middle. The cell under the pointer stays there.
    void move(double from, double to, double at, double drag) {
        centre = kept_centre(from) + (at - drag) * count(from) - at * count(to);
    }
};

struct MatrixLens {
    std::string tensor;
    LensAxis rows;
    LensAxis columns;
    double zoom = 1;

    double max_zoom() const {
        return std::max({1.0, 1.0 * rows.size / rows.fewest, 1.0 * columns.size / columns.fewest});
    }
    Changes changes_at(double next) const {
        return {setting::matrix_zoom.to(
            next <= 1 ? "" : fmt::format("{};{:.3f};{:.2f};{:.2f}", tensor, next, rows.centre, columns.centre))};
    }
    Changes zoomed_by(double factor) const { return changes_at(std::min(zoom * factor, max_zoom())); }
};

/// Where the scene has put it or, failing that, whole and aimed at the matrix's first outlined cell.
MatrixLens lens_on(const View& view, const Sheet& whole, Rect area) {
    const auto fitting = [](float room, float cell) { return std::max<Index>(2, static_cast<Index>(room / cell)); };
    MatrixLens lens{view.graph()[whole.node].name,
                    {whole.rows, fitting(area.h - 54, 18)},
                    {whole.columns, fitting(area.w - 66, 38)}};
    const std::vector<std::string_view> fields = split(view.scene.get(setting::matrix_zoom), ";");
    if (fields.size() == 4 && fields[0] == lens.tensor) {
        lens.zoom = std::clamp(parse_real(fields[1]).value_or(1), 1.0, lens.max_zoom());
        lens.rows.centre = parse_real(fields[2]).value_or(0);
        lens.columns.centre = parse_real(fields[3]).value_or(0);
    } else if (const auto lit = view.focus.lit.lower_bound({whole.node, {}});
               lit != view.focus.lit.end() && lit->first.node == whole.node) {
        lens.rows.centre = static_cast<double>(lit->first.cell.row) + 0.5;
        lens.columns.centre = static_cast<double>(lit->first.cell.column) + 0.5;
    }
    return lens;
}

Changes navigate_matrix(MatrixLens lens, Rect grid, Point pointer, Point drag, float wheel) {
    const double next = std::clamp(lens.zoom * std::pow(1.6, wheel), 1.0, lens.max_zoom());
    if (next <= 1 && lens.zoom <= 1) return {};
    lens.rows.move(lens.zoom, next, (pointer.y - grid.centre().y) / grid.h, drag.y / grid.h);
    lens.columns.move(lens.zoom, next, (pointer.x - grid.centre().x) / grid.w, drag.x / grid.w);
    return lens.changes_at(next);
}

void cut_zoom_chips(Canvas& canvas, Rect& row, const MatrixLens& lens) {
    const bool zoomed = lens.zoom > 1;
    std::vector<Chip> chips{{"−", zoomed ? lens.zoomed_by(0.25) : Changes{}, false, "Zoom out."},
                            {"+", lens.zoom < lens.max_zoom() - 0.01 ? lens.zoomed_by(4) : Changes{}, false,
                             "Zoom in, down to single numbers. The wheel zooms too, and dragging pans. Where cells are "
                             "too small to see, an even sample of them is shown."}};
    if (zoomed) chips.insert(chips.begin(), {"Whole", lens.changes_at(1), false, "Back to the whole matrix."});
    cut_chips(canvas, row, chips, Align::Right);
}

}  // namespace

void draw_zoomable_matrix(Canvas& canvas, Rect area, const View& view, const Sheet& whole, std::string_view title) {
    const MatrixLens lens = lens_on(view, whole, area);
    if (lens.max_zoom() <= 1.5) return draw_matrix(canvas, area, view, whole, title);

    Rect heading = area.cut_top(chip_height, 2);
    if (canvas.interactive()) cut_zoom_chips(canvas, heading, lens);
    const Node& node = view.graph()[whole.node];
    canvas.text(heading, fmt::format("{}{}", title, lens.zoom > 1 ? " (part)" : ""),
                canvas.note().in(canvas.palette.of(node)).bold());

    const Range rows = lens.rows.shown(lens.zoom);
    const Range columns = lens.columns.shown(lens.zoom);
    const Sheet part{whole.node, whole.at(rows.first, columns.first).cell, rows.size, columns.size};
    draw_matrix(canvas, area, view, part, "");
    const Rect grid = matrix_grid(canvas, area, view, part);
    canvas.drawing.viewports.push_back({grid, [lens, grid](Point pointer, Point drag, float wheel) {
                                            return navigate_matrix(lens, grid, pointer, drag, wheel);
                                        }});
}

}  // namespace blockscope
