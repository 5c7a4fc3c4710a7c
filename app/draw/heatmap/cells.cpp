#include "app/draw/heatmap/cells.h"

#include <cmath>

#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

void draw_cell(Canvas& canvas, Rect cell, float value, float scale) {
    const Palette& palette = canvas.palette;
    const Rect face = cell.inset(cell.w >= 7 && cell.h >= 7 ? 0.5F : 0);
    if (is_masked(value)) {
        const float reach = std::min(face.w, face.h) * 0.32F;
        const Point middle = face.centre();
        canvas.line({{middle.x - reach, middle.y + reach}, {middle.x + reach, middle.y - reach}}, palette.faint_ink);
        return;
    }
    canvas.fill(face, palette.value(value / scale));
}

void draw_cell_number(Canvas& canvas, Rect cell, float value, float scale) {
    const Colour colour = canvas.palette.value(value / scale);
    const TextStyle style{std::min({cell.w / 2.9F, cell.h * 0.72F, std::max(14.0F, cell.h * 0.44F), 20.0F}),
                          Palette::ink_on(colour), Face::Regular, Align::Centre};
    const float size = std::abs(value);
    if (size < 1e4F) canvas.text(cell.centre(), fixed_text(value, size < 9.995F ? 2 : size < 99.95F ? 1 : 0), style);
}

Index index_at(float share, Index count) {
    return std::clamp<Index>(static_cast<Index>(share * static_cast<float>(count)), 0, count - 1);
}

/// `count` indices spread evenly over a range.
std::vector<Index> spread_over(Range range, Index count) {
    std::vector<Index> indices(count);
    for (Index i = 0; i < count; ++i) indices[i] = range.first + i * range.size / count;
    return indices;
}

void draw_hatching(Canvas& canvas, Rect area) {
    constexpr float pitch = 7;
    // A tinted card behind it would read as a value.
    canvas.fill(area, canvas.palette.card);
    area = area.inset(1);
    for (float reach = pitch; reach < area.w + area.h; reach += pitch) {
        const float down = std::min(reach, area.h);
        const float across = std::min(reach, area.w);
        canvas.line({{area.x + reach - down, area.y + down}, {area.x + across, area.y + reach - across}},
                    canvas.palette.rule);
    }
}

/// A pixel for each cell or sample. Masked ones are clear, and show the hatching behind them.
void draw_cell_image(Canvas& canvas, Rect area, Range down, Range across, float scale, const RowReader& read) {
    const auto samples = [&](float points_each) {
        return std::pair(std::min(down.size, static_cast<Index>(area.h / points_each) + 1),
                         std::min(across.size, static_cast<Index>(area.w / points_each) + 1));
    };
    // In a large picture, samples of one point each would only blur into grey.
    const Index finest = samples(1).first * samples(1).second;
    const auto [height, width] = samples(finest > 160'000 ? 3 : finest > 20'000 ? 2 : 1);

    constexpr int steps = 64;
    std::array<Colour, 2 * steps + 1> shades;
    for (int i = 0; i < std::ssize(shades); ++i)
        shades[i] = canvas.palette.value(static_cast<float>(i - steps) / steps);
    const float per_value = steps / scale;

    const std::vector<Index> columns = spread_over(across, width);
    std::vector<float> values(width);
    std::vector<Colour> pixels(height * width);
    Colour* pixel = pixels.data();
    bool masked = false;
    for (const Index row : spread_over(down, height)) {
        read(row, columns, values);
        for (const float value : values) {
            const float shade = value * per_value + (steps + 0.5F);
            if (std::isfinite(shade)) {
                *pixel++ = shades[static_cast<int>(std::clamp(shade, 0.0F, 2.0F * steps))];
            } else {
                masked = masked || is_masked(value);
                *pixel++ = is_masked(value) ? Colour{0, 0, 0, 0} : canvas.palette.value(value / scale);
            }
        }
    }
    if (masked) draw_hatching(canvas, area);
    canvas.image(area, static_cast<int>(width), static_cast<int>(height), std::move(pixels));
}

}  // namespace

Rect cell_rect(Rect grid, Index rows, Index columns, Range row, Range column) {
    const float w = grid.w / static_cast<float>(columns);
    const float h = grid.h / static_cast<float>(rows);
    return {grid.x + w * column.first, grid.y + h * row.first, w * column.size, h * row.size};
}

Rect span_of_columns(Rect bar, Range columns, Index total) {
    return cell_rect(bar, 1, total, {0, 1}, columns);
}

Index column_under(Rect grid, Index columns, Point at) {
    return index_at((at.x - grid.x) / grid.w, columns);
}

std::pair<Index, Index> cell_under(Rect grid, Index rows, Index columns, Point at) {
    return {index_at((at.y - grid.y) / grid.h, rows), column_under(grid, columns, at)};
}

bool is_masked(float value) {
    return std::isinf(value) && value < 0;
}

void draw_cell_rows(Canvas& canvas, Rect grid, Index rows, Index columns, float scale, const RowReader& read) {
    if (!canvas.shows(grid) || grid.w <= 0 || grid.h <= 0) return;
    const Point cell{grid.w / static_cast<float>(columns), grid.h / static_cast<float>(rows)};
    const Rect seen = grid.within(canvas.clip());
    const auto in_view = [](float from, float extent, float size, Index count) {
        const Index first = std::clamp<Index>(static_cast<Index>(from / size), 0, count - 1);
        return Range{
            first, std::clamp<Index>(static_cast<Index>(std::ceil((from + extent) / size)), first + 1, count) - first};
    };
    const Range down = in_view(seen.y - grid.y, seen.h, cell.y, rows);
    const Range across = in_view(seen.x - grid.x, seen.w, cell.x, columns);

    const float side = std::min(cell.x, cell.y);
    const Index max_rectangles = side >= 3 ? 400 : 64;
    if (side < 12 && down.size * across.size > max_rectangles)
        return draw_cell_image(canvas, cell_rect(grid, rows, columns, down, across), down, across, scale, read);

    const std::vector<Index> shown = spread_over(across, across.size);
    std::vector<float> values(shown.size());
    // All colours and then all numbers: each switch between the two costs the window a draw call.
    for (const auto draw : {draw_cell, draw_cell_number}) {
        for (Index row = down.first; row < down.end(); ++row) {
            read(row, shown, values);
            for (std::size_t i = 0; i < shown.size(); ++i)
                draw(canvas, cell_rect(grid, rows, columns, {row, 1}, {shown[i], 1}), values[i], scale);
        }
        if (cell.x < numbered_cell.x || cell.y < numbered_cell.y) break;
    }
}

void draw_cells(Canvas& canvas, Rect grid, Index rows, Index columns, float scale,
                const std::function<float(Index, Index)>& value) {
    draw_cell_rows(canvas, grid, rows, columns, scale,
                   [&](Index row, std::span<const Index> at, std::span<float> values) {
                       for (std::size_t i = 0; i < at.size(); ++i) values[i] = value(row, at[i]);
                   });
}

}  // namespace blockscope
