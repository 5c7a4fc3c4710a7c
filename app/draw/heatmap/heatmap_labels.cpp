#include <fmt/core.h>

#include <cmath>

#include "app/draw/heatmap/heatmap.h"
#include "app/session/runs/narration.h"

namespace blockscope {
namespace {

std::string tick_text(const View& view, const Dim& dim, Index index) {
    const Index at = dim.first + index;
    switch (dim.axis) {
        case Axis::Token:
        case Axis::Key: return view.run.token_at(at);
        case Axis::Vocabulary: return view.run.word(at);
        case Axis::Head:
        case Axis::Expert:
        case Axis::Choice:
        case Axis::Position: return std::to_string(at + 1);
        case Axis::None: return "";
        default: return std::to_string(at);
    }
}

/// Draws tick `index` in `box`, as `shown` names it; a token's label chooses that token.
void draw_tick(Canvas& canvas, Rect box, const View& view, const Dim& dim, Axis shown, Index index, TextStyle style) {
    if (!canvas.shows(box)) return;
    const Index at = dim.first + index;
    const bool token = dim.axis == Axis::Token;
    if (token && at == view.focus.token) style = style.in(canvas.palette.ink).bold();
    canvas.text(box, tick_text(view, {shown, dim.size, dim.first}, index), style);
    if (token) canvas.hit(box, Hit{select_token(at), fmt::format("Token {} ({})", at + 1, view.run.token_at(at))});
}

/// The least of 1, 2, 4, 5, 10, 20, 40, 50… that is at least `wanted`.
Index round_stride(float wanted) {
    for (Index decade = 1; decade < 1'000'000'000; decade *= 10) {
        for (const Index step : {1, 2, 4, 5}) {
            if (static_cast<float>(step * decade) >= wanted) return step * decade;
        }
    }
    return 1'000'000'000;
}

/// The first index whose number, as it is written, is a multiple of `stride`.
Index first_round_index(const Dim& dim, Index stride) {
    const Index written =
        dim.first + (dim.axis == Axis::Position || dim.axis == Axis::Head || dim.axis == Axis::Expert ? 1 : 0);
    return (stride - written % stride) % stride;
}

/// Tokens by their positions and the vocabulary by its ids, for where words do not fit.
Dim numbered(Dim dim) {
    if (dim.axis == Axis::Key || dim.axis == Axis::Token) dim.axis = Axis::Position;
    if (dim.axis == Axis::Vocabulary) dim.axis = Axis::Column;
    return dim;
}

}  // namespace

float row_label_width(const Canvas& canvas, const View& view, const Dim& rows) {
    float width = 0;
    for (Index i = std::max<Index>(0, rows.size - 16); i < rows.size; ++i)
        width = std::max(width, canvas.width(tick_text(view, rows, i), canvas.tick().bold()));
    return width == 0 ? 0 : std::min(width, 56.0F) + 5;
}

void label_rows(Canvas& canvas, Rect grid, const View& view, const Dim& rows, float width) {
    const float pitch = grid.h / static_cast<float>(rows.size);
    if (pitch <= 0) return;
    constexpr float line = 10;
    const TextStyle style = canvas.tick().sized(std::clamp(pitch, line, 11.0F)).right();
    const auto box_of = [&](Index i) {
        const float y = grid.y + pitch * (static_cast<float>(i) + 0.5F) - line / 2;
        return Rect{grid.x - width, pitch < line ? std::max(grid.y, std::min(y, grid.bottom() - line)) : y, width - 4,
                    line};
    };
    // The chosen token always has its word. Where most others must go without, they are numbered instead.
    const Index chosen =
        rows.axis == Axis::Token && rows.range().contains(view.focus.token) ? view.focus.token - rows.first : -1;
    if (chosen >= 0) draw_tick(canvas, box_of(chosen), view, rows, rows.axis, chosen, style);
    const Index stride = pitch >= line ? 1 : round_stride((pitch >= line / 2 ? line : 1.3F * line) / pitch);
    const Dim shown = stride > 2 ? numbered(rows) : rows;
    float free_from = -INFINITY;
    for (Index i = stride <= 2 && chosen >= 0 ? chosen % stride : first_round_index(shown, stride); i < rows.size;
         i += stride) {
        const Rect box = box_of(i);
        if (box.y < free_from || (chosen >= 0 && std::abs(box.y - box_of(chosen).y) < line - 0.1F)) continue;
        draw_tick(canvas, box, view, rows, shown.axis, i, style);
        free_from = box.y + line - 2;
    }
}

void label_columns(Canvas& canvas, Rect grid, const View& view, const Dim& columns) {
    const float pitch = grid.w / static_cast<float>(columns.size);
    if (pitch <= 0 || columns.axis == Axis::None) return;
    const TextStyle style = canvas.tick().sized(10).centred();
    const auto width_of = [&](const Dim& dim) { return row_label_width(canvas, view, dim) * 10 / 11 - 2; };
    const Dim shown = width_of(columns) > pitch ? numbered(columns) : columns;
    const float width = width_of(shown);
    const Index stride = width <= pitch ? 1 : round_stride((width + 3) / pitch);
    const auto draw = [&](Index i) {
        const Rect box{grid.x + pitch * (static_cast<float>(i) + 0.5F) - width / 2, grid.bottom() + 2, width, 11};
        if (stride == 1 || box.right() <= grid.right() + 6) draw_tick(canvas, box, view, columns, shown.axis, i, style);
    };
    const Index first = first_round_index(shown, stride);
    if (pitch * static_cast<float>(first) >= width) draw(0);
    for (Index i = first; i < columns.size; i += stride) draw(i);
}

std::string axes_text(const Dim& rows, const Dim& columns) {
    constexpr std::array<std::string_view, 10> nouns{"",       "heads",      "tokens",    "keys",    "columns",
                                                     "inputs", "vocabulary", "positions", "experts", "choices"};
    const std::string_view down = columns.axis == Axis::Key ? "queries" : nouns.at(static_cast<std::size_t>(rows.axis));
    const std::string_view across = nouns.at(static_cast<std::size_t>(columns.axis));
    return fmt::format("{}{}{}{}", down, down.empty() ? "" : " ↓  ", across, across.empty() ? "" : " →");
}

}  // namespace blockscope
