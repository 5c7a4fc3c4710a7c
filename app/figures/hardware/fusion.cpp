#include <fmt/core.h>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/prose.h"
#include "app/figures/hardware/fusion_counts.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"
#include "engine/graph/fused_layout.h"

namespace blockscope {
namespace {

bool is_fused(const View& view) {
    return view.run.plan().projection != Projection::Separate;
}

NodeId stored_matrix(const View& view, Part matrix) {
    const Place& place = view.block().place;
    return view.graph().weights.at(
        fmt::format("{}.{}.weight", layer_name(place.stage, place.layer), matrix_name(matrix)));
}

std::vector<Span> fusion_story(const Canvas& canvas, const View& view, const FusedMatrix& first) {
    std::vector<std::string> points;
    for (std::size_t i = 1; i < first.pieces.size(); ++i)
        points.push_back(std::to_string(first.pieces[i].columns.first));
    const std::string lead =
        is_fused(view) ? fmt::format("One matmul does the work of {}; its result is cut at columns {}. ",
                                     first.pieces.size(), listed(points, "and"))
                       : fmt::format("{} matmuls read the same vector{}. ", first.pieces.size(),
                                     canvas.interactive() ? ". Choose Fused to join them" : ", and can be fused");
    const Block block = view.layer().block;
    std::string reason =
        block == Block::Serial
            ? "In a serial block the FFN's columns cannot join them: the FFN reads what attention writes, which "
              "does not exist yet when Q, K and V are made."
        : block == Block::Parallel
            ? "In a parallel block the FFN reads the same norm as attention, so its columns can join too."
            : "The FFN need not wait for attention, but it reads a norm of its own, so its columns stay apart.";
    if (view.run.plan().projection == Projection::FullyFused) {
        reason += block == Block::Serial ? " Nor can the two output matrices be joined."
                  : view.run.spec().sandwich_norms
                      ? " Sandwich norms keep the two output matrices apart."
                      : " The two output matrices are joined as well, one under the other.";
    }
    if (view.run.plan().devices > 1) reason += " Each device does this with its own share of the columns.";
    if (view.run.plan().devices > 1 && view.run.plan().port == Port::IgnoreShards)
        reason += " These are the weights before the porting bug mixes them up.";
    return {{lead, canvas.body().bold()}, {reason, canvas.body()}};
}

/// The norm's output that a group of matrices reads. Returns the point from which its arrows leave.
Point draw_shared_input(Canvas& canvas, Rect row, const Spec& layer, bool second) {
    const Block block = layer.block;
    const std::string text = !layer.pre_norms           ? (second && block == Block::Serial ? "x + attention" : "x")
                             : block == Block::Parallel ? "Norm(x)"
                             : !second                  ? "Norm 1(x)"
                             : block == Block::Serial   ? "Norm 2(x + attention)"
                                                        : "Norm 2(x)";
    const TextStyle style = canvas.note().in(canvas.palette.norm).bold().centred();
    const Rect pill = row.inset(std::max(0.0F, (row.w - canvas.width(text, style) - 20) / 2), 0);
    canvas.fill(pill, canvas.palette.tint(canvas.palette.norm), pill.h / 2);
    canvas.tip(pill, "The vector that these matrices multiply. x is the residual stream as it enters the block.");
    canvas.text(pill, text, style);
    return {pill.centre().x, pill.bottom()};
}

void draw_matmul_arrow(Canvas& canvas, Point from, Point to) {
    const float level = from.y + 7;
    canvas.line({from, {from.x, level}, {to.x, level}, {to.x, to.y - 4}}, canvas.palette.norm, 1.4F);
    canvas.arrow_head({to.x, level}, to, canvas.palette.norm);
}

/// Evenly spaced cells of a large matrix. Fetching them from the whole for every frame would take most of the frame.
struct WeightSample {
    explicit WeightSample(const TensorView& whole)
        : columns(std::max<Index>(1, whole.shape.columns.size * rows / whole.shape.rows.size)) {
        for (Index row = 0; row < rows; ++row) {
            const std::vector<float> from = whole.copy_row(row * whole.shape.rows.size / rows);
            for (Index column = 0; column < columns; ++column)
                values.push_back(from[column * std::ssize(from) / columns]);
        }
    }

    static constexpr Index rows = 64;
    Index columns;
    std::vector<float> values;
};

void draw_weight_piece(Canvas& canvas, Rect box, const View& view, Part matrix, float scale) {
    const Sheet sheet = sheet_of(view.graph(), {stored_matrix(view, matrix)});
    const Rect band = box.cut_top(18, 1);
    const Colour colour = matrix_colour(canvas.palette, matrix);
    const std::string shape = fmt::format("{}  {} × {}", matrix_title(matrix), sheet.rows, sheet.columns);
    canvas.fill(band, colour);
    canvas.tip(band, shape + ": a row for each input, a column for each output");
    write_fitting(canvas, band, {shape, matrix_title(matrix), matrix_initial(matrix)},
                  canvas.note().in(Palette::ink_on(colour)).bold().centred());
    if (!colours_saturate(view)) return draw_heatmap(canvas, box, view, sheet, scale);
    const auto sample = view.run.remember(fmt::format("fusion sample {}", sheet.node),
                                          [&] { return WeightSample(view.run.trace()[sheet.node]); });
    draw_cells(canvas, box, WeightSample::rows, sample->columns, scale,
               [&](Index row, Index column) { return sample->values[row * sample->columns + column]; });
    annotate_heatmap(canvas, box, view, sheet);
}

/// `box` holds the group with its gaps open; fused, the pieces close up on its middle. `origin` does not scroll away.
void draw_matrix_group(Canvas& canvas, Rect box, float origin, const View& view, const FusedMatrix& group, float gap,
                       float scale) {
    const bool second = group.pieces.front().matrix != Part::Query;
    const Point input = draw_shared_input(canvas, box.cut_top(20, 20), view.layer(), second);
    const Rect closed = box.inset(gap * static_cast<float>(group.pieces.size() - 1) / 2, 0);
    float shift = box.x - closed.x;
    std::vector<Index> edges;
    bool joined_up = is_fused(view);
    std::vector<Rect> places;
    for (const FusedPiece& piece : group.pieces) {
        Rect place = span_of_columns(closed, piece.columns, group.columns());
        const Point target{place.x + (is_fused(view) ? 0 : shift) - origin, place.w};
        const Point now = canvas.eased("fusion " + matrix_title(piece.matrix), target);
        joined_up = joined_up && now == target;
        place = {origin + now.x, place.y, now.y, place.h};
        draw_weight_piece(canvas, place, view, piece.matrix, scale);
        places.push_back(place);
        edges.push_back(piece.columns.first);
        shift += gap;
    }
    if (joined_up) {
        for (const Rect& place : places)
            canvas.line({{place.x, place.y}, {place.x, place.bottom()}}, canvas.palette.ink);
        canvas.outline(closed.inset(-1), canvas.palette.ink, 2);
        draw_matmul_arrow(canvas, input, {closed.centre().x, closed.y - 2});
        edges.push_back(group.columns());
        return number_edges(canvas, closed, edges, group.columns(), canvas.note().in(canvas.palette.ink).bold());
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Rect& place = places[i];
        canvas.outline(place.inset(-0.5F), canvas.palette.soft_ink);
        draw_matmul_arrow(canvas, input, {place.centre().x, place.y - 2});
        write_fitting(canvas, {place.x, place.bottom() + 4, place.w, 14},
                      {range_text({0, group.pieces[i].columns.size})}, canvas.tick().centred());
    }
}

void draw_input_matrices(Canvas& canvas, Rect area, const View& view, const std::vector<FusedMatrix>& groups) {
    const float gap = area.w > 600 ? 22 : 10;
    float scale = 0;
    Index columns = 0;
    float gaps = 2 * gap * static_cast<float>(groups.size() - 1);
    for (const FusedMatrix& group : groups) {
        columns += group.columns();
        gaps += gap * static_cast<float>(group.pieces.size() - 1);
        for (const FusedPiece& piece : group.pieces)
            scale = std::max(scale, saturating_scale(view, stored_matrix(view, piece.matrix)));
    }
    Rect foot = area.cut_bottom(15, 20);
    cut_saturating_legend(canvas, foot, view, scale);
    const std::string_view sampled = colours_saturate(view) ? "a sample of the " : "";
    canvas.text(foot, fmt::format("{}stored weights: inputs ↓  columns →", sampled), canvas.tick());

    area = area.inset(2, 0);
    const float origin = area.x;
    const float pitch = (area.w - gaps) / static_cast<float>(columns);
    for (const FusedMatrix& group : groups) {
        const float width =
            pitch * static_cast<float>(group.columns()) + gap * static_cast<float>(group.pieces.size() - 1);
        draw_matrix_group(canvas, area.cut_left(width, 2 * gap), origin, view, group, gap, scale);
    }
}

}  // namespace

float draw_fusion(Canvas& canvas, Rect area, const View& view, const std::function<float(Rect)>& draw_timing) {
    if (cut_refusal_of_variant(canvas, area, view)) return area.y;
    const std::vector<FusedMatrix> groups = fused_matrices(view.layer());
    cut_chip_groups(canvas, area,
                    {{"Matrices", setting_chips(setting::projection, view.run.plan().projection,
                                                {{Projection::Separate, "Separate"},
                                                 {Projection::Fused, "Fused"},
                                                 {Projection::FullyFused, "Fully fused"}})},
                     block_chips(view.run)});
    // The story keeps its room whatever it says, so that the matrices only ever move sideways.
    const bool wide = area.w >= 780;
    const float story = draw_prose(canvas, area, fusion_story(canvas, view, groups.front()));
    area.cut_top(std::max(story, wide ? 38.0F : 75.0F), 8);

    const float below = count_table_height + (wide ? 26 : 12);
    draw_input_matrices(canvas, area.cut_top(std::clamp(area.h - below - (wide ? 0 : 40), 165.0F, 480.0F), 12), view,
                        groups);
    if (!draw_timing) {
        draw_count_table(canvas, area, view);
        return area.y + count_table_height;
    }
    const Rect table = wide ? area.cut_left(area.w * 0.47F, 24) : area.cut_top(count_table_height, 12);
    draw_count_table(canvas, table, view);
    return std::max(table.y + count_table_height, draw_timing(area));
}

}  // namespace blockscope
