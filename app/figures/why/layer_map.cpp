#include "app/figures/why/layer_map.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

std::vector<Index> largest_first(const LayerMap& map, Index count) {
    std::vector<Index> order(map.values.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](Index at) { return !std::isfinite(map.values[at]); });
    const auto end = order.begin() + std::min<Index>(count, std::ssize(order));
    std::ranges::partial_sort(order, end, {}, [&](Index at) { return std::pair(-std::abs(map.values[at]), at); });
    order.erase(end, order.end());
    return order;
}

MapCell cell_of(const LayerMap& map, Index at) {
    return {at / std::ssize(map.columns), at % std::ssize(map.columns)};
}

void draw_known_cells(Canvas& canvas, Rect grid, Index blocks, const LayerMap& map, float scale) {
    const Index columns = std::ssize(map.columns);
    const MapCell next = cell_of(map, std::ssize(map.values));
    canvas.fill(cell_rect(grid, blocks, columns, {next.block, blocks - next.block}, {0, columns}), canvas.palette.well);
    for (const std::pair<Range, Index>& part :
         {std::pair(Range{0, next.block}, columns), std::pair(Range{next.block, 1}, next.column)}) {
        draw_cells(canvas, cell_rect(grid, blocks, columns, part.first, {0, part.second}), part.first.size, part.second,
                   scale,
                   [&](Index row, Index column) { return map.values[(part.first.first + row) * columns + column]; });
    }
}

float draw_ranking(Canvas& canvas, Rect area, const LayerMap& map, float scale) {
    constexpr float pitch = 24;
    cut_section(canvas, area, "The largest", "The cells of the map, in the order of their size.");
    const std::vector<Index> order = largest_first(map, std::clamp<Index>(static_cast<Index>(area.h / pitch), 5, 10));
    float names = 0;
    for (const Index at : order)
        names = std::max(names, canvas.width(map.name_of(cell_of(map, at)), canvas.body().bold()));
    for (const Index at : order) {
        const MapCell cell = cell_of(map, at);
        const float value = map.values[at];
        Rect row = area.cut_top(pitch);
        canvas.hit(row, map.hit(cell));
        const TextStyle style = map.marked == cell ? canvas.body().bold() : canvas.body();
        canvas.text(row.cut_right(48, 6), map.are_shares ? percent_text(value) : fixed_text(value, 2, true),
                    style.right());
        const Rect track = row.cut_right(std::max(row.w - names - 10, 24.0F), 8).inset(0, 6);
        canvas.fill({track.x, track.y, track.w * std::min(1.0F, std::abs(value) / scale), track.h},
                    canvas.palette.value(value < 0 ? -0.75F : 0.75F), 2);
        canvas.text(row, map.name_of(cell), style);
    }
    return area.y;
}

}  // namespace

std::vector<std::string> head_columns(const Spec& spec) {
    std::vector<std::string> numbers;
    for (Index head = 1; head <= spec.heads; ++head) numbers.push_back(std::to_string(head));
    return numbers;
}

std::optional<MapCell> largest_cell(const LayerMap& map) {
    const std::vector<Index> order = largest_first(map, 1);
    return order.empty() ? std::nullopt : std::optional(cell_of(map, order.front()));
}

void cut_block_labels(Canvas& canvas, Rect& rows, const Run& run) {
    const Index blocks = run.spec().executed_layers();
    const Rect labels = rows.cut_left(block_label_width(canvas, run) - 6, 6);
    for (Index block = 0; block < blocks; ++block) {
        const Rect box = cell_rect(labels, blocks, 1, {block, 1}, {0, 1});
        if (canvas.shows(box)) canvas.text(box, block_label(run, block), canvas.note().right());
    }
}

float block_label_width(const Canvas& canvas, const Run& run) {
    const std::vector<BlockRecord>& blocks = run.graph().calls.front().blocks;
    float width = 0;
    for (Index block = 0; block < std::ssize(blocks); ++block) {
        // The last of a kind has the longest name.
        const Place& place = blocks[block].place;
        const Place next = block + 1 < std::ssize(blocks) ? blocks[block + 1].place : Place{};
        if (next.stage == place.stage && next.again == place.again) continue;
        width = std::max(width, canvas.width(block_label(run, block), canvas.note()));
    }
    return width + 10;
}

void cut_column_labels(Canvas& canvas, Rect& area, std::span<const std::string> labels, Index bold) {
    constexpr float line = 14;
    constexpr Index max_lines = 4;
    const float pitch = area.w / static_cast<float>(labels.size());
    float widest = 0;
    for (const std::string& label : labels) widest = std::max(widest, canvas.width(label, canvas.note().bold()) + 3);
    const auto columns_a_label = static_cast<Index>(std::ceil(std::min(widest, 72.0F) / std::max(pitch, 0.01F)));
    const Index lines = std::clamp<Index>(columns_a_label, 1, max_lines);
    const Index stride = std::max<Index>(1, (columns_a_label + lines - 1) / lines);
    const Rect strip = area.cut_top(line * static_cast<float>(lines), 3);
    for (Index i = 0; i < std::ssize(labels); i += stride) {
        const Index level = i / stride % lines;
        const Rect column{strip.x + pitch * static_cast<float>(i), strip.y + line * static_cast<float>(level), pitch,
                          line};
        const TextStyle style = i == bold ? canvas.note().in(canvas.palette.ink).bold() : canvas.note();
        if (lines == 1) {
            canvas.text(column, labels[i], style.centred());
            continue;
        }
        // Each stands at the top of a stroke that leads down to its column, and those further left stand higher.
        const float room = pitch * static_cast<float>(lines * stride) - 3;
        canvas.text(Rect{column.x + 2, column.y, std::min(room, strip.right() + 4 - column.x - 2), line}, labels[i],
                    style);
        canvas.line({{column.x + 0.5F, column.y + 2}, {column.x + 0.5F, strip.bottom() + 3}}, canvas.palette.rule);
    }
}

float draw_layer_map(Canvas& canvas, Rect area, const View& view, const LayerMap& map) {
    const Index blocks = view.run.spec().executed_layers();
    const Index columns = std::ssize(map.columns);
    const float scale = map.are_shares ? 1 : scale_of(map.values);
    const bool beside = area.w > 720;
    const float labels = block_label_width(canvas, view.run);
    const float ranking_width = std::clamp(area.w * 0.3F, 290.0F, 340.0F);
    Rect own{area.x, area.y,
             std::min(area.w - (beside ? ranking_width + 28 : 0), labels + 130 * static_cast<float>(columns)), area.h};

    Rect head{own.x + labels, own.y, own.w - labels, own.h};
    cut_column_labels(canvas, head, map.columns, map.marked ? map.marked->column : -1);
    canvas.text(Rect{own.x, head.y - 17, labels - 6, 14}, map.across, canvas.tick().right());
    const float pitch = std::clamp((head.h - 24) / static_cast<float>(blocks), 15.0F, 72.0F);
    Rect grid{own.x, head.y, own.w, pitch * static_cast<float>(blocks)};
    cut_block_labels(canvas, grid, view.run);
    draw_known_cells(canvas, grid, blocks, map, scale);
    if (map.marked)
        canvas.outline(cell_rect(grid, blocks, columns, {map.marked->block, 1}, {map.marked->column, 1}),
                       canvas.palette.ink, 2.2F);
    canvas.hit(grid, [grid, blocks, columns, hit = map.hit](Point at) {
        const auto [block, column] = cell_under(grid, blocks, columns, at);
        Hit found = hit({block, column});
        found.outline = cell_rect(grid, blocks, columns, {block, 1}, {column, 1});
        return found;
    });
    Rect foot{own.x, grid.bottom() + 6, std::max(own.w, std::min(area.w, 380.0F)), 16};
    cut_legend(canvas, foot, scale, !map.are_shares);
    canvas.text(foot, map.legend, canvas.tick().right());

    if (canvas.plain && !beside) return foot.bottom();
    const float left = std::max(own.right(), own.x + std::min(area.w, 380.0F)) + 28;
    const Rect ranking = beside ? Rect{left, area.y, std::min(area.right() - left, 440.0F), area.h}
                                : Rect{area.x, foot.bottom() + 10, area.w, 0};
    return std::max(foot.bottom(), draw_ranking(canvas, ranking, map, scale));
}

}  // namespace blockscope
