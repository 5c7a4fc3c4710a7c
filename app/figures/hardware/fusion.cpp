#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/prose.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/session/runs/narration.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"
#include "engine/cost/units.h"
#include "engine/graph/fused_layout.h"

namespace blockscope {
namespace {

constexpr float count_row_height = 19;
constexpr float count_table_height = 8 * count_row_height + 4;

bool is_fused(const View& view) {
    return view.run.plan().projection != Projection::Separate;
}

NodeId stored_matrix(const View& view, Part matrix) {
    const Place& place = view.block().place;
    return view.graph().weights.at(
        fmt::format("{}.{}.weight", layer_name(place.stage, place.layer), matrix_name(matrix)));
}

float weight_scale(const View& view, NodeId matrix) {
    return *view.run.remember(fmt::format("fusion scale {}", matrix), [&] { return saturating_scale(view, matrix); });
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
    draw_cell_rows(canvas, box, WeightSample::rows, sample->columns, scale,
                   [&](Index row, std::span<const Index> columns, std::span<float> values) {
                       for (std::size_t i = 0; i < columns.size(); ++i)
                           values[i] = sample->values[row * sample->columns + columns[i]];
                   });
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
            scale = std::max(scale, weight_scale(view, stored_matrix(view, piece.matrix)));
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

struct WiringCounts {
    Block block = Block::Serial;
    BlockCounts separate;
    BlockCounts fused;
    BlockCounts fully_fused;

    std::array<Index, 7> rows() const {
        return {fused.norms, separate.input_matmuls,  fused.input_matmuls, fully_fused.weight_matmuls,
                fused.flops, fused.matrix_parameters, fused.parameters};
    }
};

std::vector<WiringCounts> count_wirings(Spec spec, Range tokens) {
    std::vector<WiringCounts> counts;
    for (const Block block : {Block::Serial, Block::ParallelTwoNorms, Block::Parallel}) {
        spec.block = block;
        counts.push_back({block, count_block(spec, {}, tokens),
                          count_block(spec, {.projection = Projection::Fused}, tokens),
                          count_block(spec, {.projection = Projection::FullyFused}, tokens)});
    }
    return counts;
}

void draw_count_table(Canvas& canvas, Rect area, const View& view) {
    const Palette& palette = canvas.palette;
    const Range tokens = view.call().tokens;
    const auto wirings = view.run.remember(fmt::format("wiring counts {}", view.focus.call),
                                           [&] { return count_wirings(view.layer(), tokens); });
    const std::array<std::pair<std::string, std::string>, 7> labels{{
        {"Norms", "Norm ops in one block."},
        {"Input matmuls, separate", "Matmuls that read a norm's output. Two more write to the stream."},
        {"Input matmuls, fused", "The same, with all joined that read the same vector."},
        {"All matmuls, fully fused",
         "All of the block's matmuls with weights, if the two that write to the stream are joined too where they can "
         "be."},
        {"FLOPs for " + counted(tokens.size, "token"),
         "Of all the block's matrix products; a multiply-add counts as 2."},
        {"Matrix parameters", "The numbers in the block's matrices."},
        {"All parameters", "With the norms' own, and any biases."},
    }};
    area.h = count_table_height;
    const float column_width = std::min(110.0F, (area.w - 150) / 3);
    Rect names = area.cut_left(std::min(190.0F, area.w - 3 * column_width));
    const Rect corner = names.cut_top(count_row_height, 4);
    canvas.tip(corner, "Counted on the graph of one block on one device, built at this model's shape for each wiring.");
    canvas.text(corner, "One block", canvas.body().bold());
    for (const auto& [label, tip] : labels) {
        const Rect cell = names.cut_top(count_row_height);
        canvas.tip(cell, tip);
        canvas.text(cell, label, canvas.note());
    }

    const std::vector<Chip> headings = block_chips(view.run).chips;
    for (std::size_t i = 0; i < wirings->size(); ++i) {
        Rect column = area.cut_left(column_width);
        if (headings[i].active) canvas.fill(column, palette.well, 5);
        canvas.hit(column,
                   Hit{headings[i].changes, "Counts below the serial block's are in bold. Click to run this wiring."});
        column = column.inset(5, 0);
        write_fitting(canvas, column.cut_top(count_row_height, 4), {headings[i].label, "2 norms"},
                      canvas.note().in(palette.ink).bold().right());
        const auto counts = (*wirings)[i].rows();
        for (std::size_t row = 0; row < counts.size(); ++row) {
            const TextStyle style = canvas.note().in(palette.ink).right();
            write_fitting(canvas, column.cut_top(count_row_height),
                          {grouped(counts.at(row)), format_count(static_cast<double>(counts.at(row)))},
                          counts.at(row) < wirings->front().rows().at(row) ? style.bold() : style);
        }
    }
    canvas.fill({corner.x, corner.bottom() + 1, area.x - corner.x, 1}, palette.rule);
}

/// The quartiles as a bar and the median as a dot, on an axis with 1 in its middle and a ratio and its inverse alike.
void draw_ratio_spread(Canvas& canvas, Rect row, const Quartiles& ratio) {
    const double reach = 1.3 * std::max({std::abs(std::log(ratio.low)), std::abs(std::log(ratio.high)), 0.05});
    canvas.text(row.cut_left(76), "fused slower", canvas.tick());
    canvas.text(row.cut_right(72), "fused faster", canvas.tick().right());
    const auto x_of = [&](double value) {
        return row.centre().x + static_cast<float>(std::log(value) / reach) * row.w / 2;
    };
    const float y = row.centre().y;
    canvas.line({{row.x, y}, {row.right(), y}}, canvas.palette.rule);
    canvas.fill({x_of(ratio.low), y - 4, x_of(ratio.high) - x_of(ratio.low), 8}, canvas.palette.faint_ink, 2);
    canvas.line({{x_of(1), y - 7}, {x_of(1), y + 7}}, canvas.palette.ink);
    canvas.dot({x_of(ratio.median), y}, 3.5F, canvas.palette.ink);
    canvas.text(Point{x_of(1), y + 14}, "1", canvas.tick().centred());
    canvas.tip(row, "The dot is the median ratio. Half of the rounds lie in the bar.");
}

}  // namespace

void cut_fusion_timing(Canvas& canvas, Rect& area, const FusionTrial& trial, const FusionTiming& timing) {
    const Quartiles& ratio = timing.ratio;
    const std::string verdict = !timing.clear()    ? "not clear of 1, so it may be noise"
                                : ratio.median > 1 ? "fused is faster here"
                                                   : "fused is slower here";
    cut_paragraph(canvas, area,
                  {{fmt::format("Separate ÷ fused = {:.3f}: {}. ", ratio.median, verdict),
                    canvas.note().in(canvas.palette.ink).bold()},
                   {fmt::format("{} against {}; half of {} rounds gave {:.3f} to {:.3f}. A processor says "
                                "nothing about an accelerator.",
                                format_seconds(timing.separate_seconds.median),
                                format_seconds(timing.fused_seconds.median), trial.rounds, ratio.low, ratio.high),
                    canvas.note()}});
    draw_ratio_spread(canvas, area.cut_top(14, 13), ratio);
}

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
