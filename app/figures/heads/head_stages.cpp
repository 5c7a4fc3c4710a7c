#include "app/figures/heads/head_stages.h"

#include <fmt/core.h>

#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/chips.h"
#include "app/figures/heads/head_bands.h"
#include "app/session/runs/number_text.h"
#include "engine/graph/emitter.h"

namespace blockscope {
namespace {

/// One of the matrices that every head has.
struct HeadStage {
    PlaneRef HeadRecord::*matrix;
    std::string_view title;
};
constexpr std::array<HeadStage, 6> head_stages{{{&HeadRecord::query, "Queries"},
                                                {&HeadRecord::key, "Keys"},
                                                {&HeadRecord::value, "Values"},
                                                {&HeadRecord::scores, "Scores: Q·Kᵀ / √width"},
                                                {&HeadRecord::pattern, "Pattern: softmax"},
                                                {&HeadRecord::output, "Output: pattern · V"}}};

/// The usual titles hold the usual arithmetic.
std::string_view stage_title(const View& view, const HeadStage& stage) {
    const Spec& spec = view.run.spec();
    if (stage.matrix == &HeadRecord::scores && (spec.has_latent() || spec.score_scale > 0 || spec.score_cap > 0))
        return "Scores";
    if (stage.matrix == &HeadRecord::scores && view.run.plan().mistake != Mistake::None) return "Scores";
    if (!spec.has_latent()) return stage.title;
    if (stage.matrix == &HeadRecord::key) return "Keys: one for all heads";
    if (stage.matrix == &HeadRecord::value) return "Values: the latents";
    return stage.matrix == &HeadRecord::output ? "Output" : stage.title;
}

Sheet stage_sheet(const View& view, Index head, const HeadStage& stage) {
    return sheet_of(view.graph(), view.block().heads[head].*stage.matrix);
}

/// One scale for all heads, so that they can be compared.
float stage_scale(const View& view, std::span<const HeadStage> stages) {
    float scale = 0;
    for (const HeadStage& stage : stages) {
        for (const HeadRecord& head : view.block().heads)
            scale = std::max(scale, saturating_scale(view, (head.*stage.matrix).node));
    }
    return scale;
}

bool is_pattern(const HeadStage& stage) {
    return stage.matrix == &HeadRecord::pattern;
}

/// A head's card: lit while the head works, outlined when it is the chosen one.
void draw_head_card(Canvas& canvas, Rect card, const View& view, Index head) {
    const Colour colour = canvas.palette.head(head);
    if (head_is_working(view, head)) canvas.fill(card, canvas.palette.tint(colour, 0.16F), 5);
    if (head == view.focus.head) canvas.outline(card, colour, 1.5F, 5);
}

void draw_head_name(Canvas& canvas, Rect box, const View& view, Index head) {
    const TextStyle style = canvas.note().sized(std::min(12.0F, box.h + 1)).in(canvas.palette.ink).centred();
    const bool muted = is_muted(view.run.plan(), view.block().place, fmt::format("attn.head{}", head + 1));
    canvas.text(box, fmt::format("{} {}", muted ? "muted" : "head", head + 1),
                head == view.focus.head ? style.bold() : style);
    canvas.hit(box, head_hit(view, head));
}

/// Takes the legend, the axes' names and, if there are more than `room` heads, the buttons that page through them off
/// the foot of `area`. Returns the heads on show.
Range cut_stage_foot(Canvas& canvas, Rect& area, const View& view, std::span<const HeadStage> stages, Index room,
                     const std::string& axes) {
    const Index heads = view.run.spec().heads;
    const Index first = view.focus.head / room * room;
    Rect foot = area.cut_bottom(room < heads ? chip_height : 15, 3);
    cut_saturating_legend(canvas, foot, view, stage_scale(view, stages), !is_pattern(stages.front()));
    if (room < heads) {
        const auto page = [&](Index head) {
            return Range{0, heads}.contains(head) ? head_hit(view, head).changes : Changes{};
        };
        cut_chips(canvas, foot,
                  {{"‹", page(first - 1), false, "Earlier heads"}, {"›", page(first + room), false, "Later heads"}});
    }
    canvas.text(foot, axes, canvas.tick());
    return {first, std::min(room, heads - first)};
}

/// Each head numbers its own columns from 0.
Dim head_columns(const View& view, const Sheet& sheet) {
    Dim columns = sheet.column_dim(view.graph());
    if (columns.axis == Axis::Column) columns.first = 0;
    return columns;
}

/// A decoded token has one row in each head, so the heads stand one under another like the rows of a matrix.
void draw_heads_listed(Canvas& canvas, Rect area, const View& view, std::span<const HeadStage> stages) {
    constexpr float min_pitch = 11;
    constexpr float name_width = 62;
    const Index heads = view.run.spec().heads;
    const Sheet sample = stage_sheet(view, 0, stages.front());
    const float titles = stages.size() > 1 ? 16 : 0;
    const auto fitting = [&](float foot) {
        return static_cast<Index>((area.h - foot - titles - column_label_height) / min_pitch);
    };
    const Index room = fitting(18) >= heads ? heads : std::max<Index>(1, fitting(chip_height + 3));
    const Index token = sample.row_dim(view.graph()).first;
    const Range shown =
        cut_stage_foot(canvas, area, view, stages, room,
                       fmt::format("token {} ({}): {}", token + 1, view.run.token_at(token),
                                   sample.column_dim(view.graph()).axis == Axis::Key ? "keys →" : "columns →"));

    const float pitch = std::min((area.h - titles - column_label_height) / static_cast<float>(room), 40.0F);
    const float stride =
        std::min((area.w - name_width) / static_cast<float>(stages.size()), 80.0F * static_cast<float>(sample.columns));
    area = area.inset((area.w - name_width - stride * static_cast<float>(stages.size())) / 2,
                      (area.h - titles - column_label_height - pitch * static_cast<float>(room)) / 2);
    const auto strip = [&](std::size_t stage, Rect row) {
        return Rect{row.x + name_width + stride * static_cast<float>(stage), row.y, stride - 5, row.h};
    };
    const Rect heading = area.cut_top(titles);
    for (std::size_t i = 0; titles > 0 && i < stages.size(); ++i)
        canvas.text(strip(i, heading), stage_title(view, stages[i]), canvas.note().in(canvas.palette.attention).bold());
    const float scale = stage_scale(view, stages);
    for (Index head = shown.first; head < shown.end(); ++head) {
        const Rect row = area.cut_top(pitch);
        const Rect cells = row.inset(0, pitch > 20 ? 3 : pitch > 13 ? 1.5F : 0.5F);
        draw_head_card(canvas, row, view, head);
        draw_head_name(canvas, {row.x + 1, row.y, name_width - 8, row.h}, view, head);
        canvas.fill({row.x + name_width - 6, cells.y, 4, cells.h}, canvas.palette.head(head), 1.5F);
        for (std::size_t i = 0; i < stages.size(); ++i) {
            const Sheet sheet = stage_sheet(view, head, stages[i]);
            draw_heatmap(canvas, strip(i, cells), view, sheet, scale);
            if (head == shown.last()) label_columns(canvas, strip(i, row), view, head_columns(view, sheet));
        }
    }
}

/// How the heads' cards tile an area.
struct HeadTiling {
    Index across = 1;
    Index down = 1;
    Point pitch;
    /// Of one matrix.
    Point grid;
};

/// The tiling with the largest matrices among those that hold every head; failing that, a page of legible ones.
/// `trim` is the height of a card without its matrices.
HeadTiling tile_heads(Point room, Index heads, const Sheet& sample, float stages, float trim) {
    const auto columns = static_cast<float>(sample.columns);
    const auto tiling = [&](Index across, Index down) {
        // A few narrow heads stand together in the middle instead of spreading over the panel.
        const float width = std::min(room.x / static_cast<float>(across), 69 * columns + 36);
        const Rect grid = fit_grid({0, 0, width - 12, (room.y / static_cast<float>(down) - trim) / stages}, sample.rows,
                                   sample.columns);
        return HeadTiling{across, down, {width, trim + grid.h * stages}, {grid.w, grid.h}};
    };
    const auto max_across =
        std::clamp<Index>(static_cast<Index>(room.x / std::clamp(columns + 12, 56.0F, 90.0F)), 1, heads);
    const float min_height = trim + stages * std::min(8 * static_cast<float>(sample.rows), 56.0F);
    const Index max_down = std::max<Index>(1, static_cast<Index>(room.y / min_height));
    const Index min_down = std::min((heads + max_across - 1) / max_across, max_down);
    HeadTiling best = tiling(std::min(max_across, (heads + min_down - 1) / min_down), min_down);
    for (Index down = min_down + 1; down <= std::min(max_down, heads); ++down) {
        const Index across = (heads + down - 1) / down;
        const HeadTiling other = tiling(across, (heads + across - 1) / across);
        if (other.grid.x * other.grid.y > 1.3F * best.grid.x * best.grid.y) best = other;
    }
    return best;
}

/// A card for each head, with the stages down it.
void draw_heads_tiled(Canvas& canvas, Rect area, const View& view, std::span<const HeadStage> stages) {
    const Index heads = view.run.spec().heads;
    const Sheet sample = stage_sheet(view, 0, stages.front());
    const Dim tokens = sample.row_dim(view.graph());
    const bool single = stages.size() == 1;
    const float labels = row_label_width(canvas, view, tokens) + (single ? 4 : 20);
    const float gap = area.h > 280 && !single ? 10 : 3;
    const auto count = static_cast<float>(stages.size());
    const auto tiling_over = [&](float foot) {
        return tile_heads({area.w - labels, area.h - foot}, heads, sample, count,
                          28 + (single ? column_label_height - 1 : 0) + gap * count);
    };
    HeadTiling tiling = tiling_over(18);
    if (tiling.across * tiling.down < heads) tiling = tiling_over(chip_height + 3);
    const Range shown = cut_stage_foot(canvas, area, view, stages, tiling.across * tiling.down,
                                       axes_text(tokens, sample.column_dim(view.graph())));

    area = area.inset((area.w - labels - tiling.pitch.x * static_cast<float>(tiling.across)) / 2,
                      (area.h - tiling.pitch.y * static_cast<float>(tiling.down)) / 2);
    const Rect side = area.cut_left(labels);
    const float scale = stage_scale(view, stages);
    for (Index head = shown.first; head < shown.end(); ++head) {
        const Index column = (head - shown.first) % tiling.across;
        const Index row = (head - shown.first) / tiling.across;
        const Rect card{area.x + tiling.pitch.x * static_cast<float>(column) + 1,
                        area.y + tiling.pitch.y * static_cast<float>(row), tiling.pitch.x - 2, tiling.pitch.y - 2};
        draw_head_card(canvas, card, view, head);
        draw_head_name(canvas, {card.x, card.y + 2, card.w, 16}, view, head);
        Rect grid{card.centre().x - tiling.grid.x / 2, card.y + 26, tiling.grid.x, tiling.grid.y};
        canvas.fill({grid.x, grid.y - 7, grid.w, 4}, canvas.palette.head(head), 1.5F);
        for (const HeadStage& stage : stages) {
            const Sheet sheet = stage_sheet(view, head, stage);
            draw_heatmap(canvas, grid, view, sheet, scale);
            if (single) label_columns(canvas, grid, view, sheet.column_dim(view.graph()));
            if (column == 0)
                label_rows(canvas, {area.x - 1, grid.y, 0, grid.h}, view, tokens, labels - (single ? 1 : 17));
            if (!single && column == 0)
                canvas.text(Point{side.x, grid.centre().y}, stage.title.substr(0, 1),
                            canvas.note().in(canvas.palette.attention).bold());
            grid.y += grid.h + gap;
        }
    }
}

}  // namespace

void draw_heads_at_stage(Canvas& canvas, Rect area, const View& view, HeadsView stage) {
    const std::span<const HeadStage> all = head_stages;
    const std::span<const HeadStage> stages = stage == HeadsView::Slices
                                                  ? all.first(3)
                                                  : all.subspan(stage == HeadsView::Scores    ? 3
                                                                : stage == HeadsView::Pattern ? 4
                                                                                              : 5,
                                                                1);
    if (stage_sheet(view, 0, stages.front()).rows == 1) return draw_heads_listed(canvas, area, view, stages);
    draw_heads_tiled(canvas, area, view, stages);
}

float draw_heads_down(Canvas& canvas, Rect area, const View& view) {
    const Spec& spec = view.run.spec();
    const Dim tokens = stage_sheet(view, 0, head_stages[0]).row_dim(view.graph());
    const float labels = row_label_width(canvas, view, tokens);
    const float left = 68 + labels;
    const float pitch = (area.w - left) / head_stages.size();
    const float min = std::min(13.0F * static_cast<float>(tokens.size), 90.0F) + 8;
    const float row_height =
        std::clamp((area.h - 34 - column_label_height) / static_cast<float>(spec.heads), std::max(min, 36.0F), 150.0F);
    const auto column = [&](std::size_t stage, float y, float h) {
        return Rect{area.x + left + pitch * static_cast<float>(stage), y, pitch - 12, h};
    };

    std::array<float, head_stages.size()> scales{};
    for (std::size_t i = 0; i < head_stages.size(); ++i) {
        scales.at(i) = stage_scale(view, std::span(head_stages).subspan(i, 1));
        canvas.text(column(i, area.y, 16), stage_title(view, head_stages.at(i)),
                    canvas.note().in(canvas.palette.attention).bold());
        Rect legend = column(i, area.y + 16, 15);
        legend.w = std::min(legend.w, colours_saturate(view) ? 118.0F : 90.0F);
        cut_saturating_legend(canvas, legend, view, scales.at(i), !is_pattern(head_stages.at(i)));
    }
    area.cut_top(34);

    for (Index head = 0; head < spec.heads; ++head) {
        const Rect card = area.cut_top(row_height);
        if (head == view.focus.head) canvas.drawing.followed = card.inset(0, head == 0 ? -40 : -column_label_height);
        if (!canvas.shows(card.inset(0, -column_label_height))) continue;
        draw_head_card(canvas, card.inset(1, 0.5F), view, head);
        canvas.fill({card.x + 5, card.y + 5, 4, card.h - 10}, canvas.palette.head(head), 1.5F);
        draw_head_name(canvas, {card.x + 11, card.centre().y - 15, 54, 16}, view, head);
        canvas.text(Rect{card.x + 11, card.centre().y + 1, 54, 14},
                    range_text({head * spec.head_width, spec.head_width}), canvas.tick().centred());
        for (std::size_t i = 0; i < head_stages.size(); ++i) {
            const Sheet sheet = stage_sheet(view, head, head_stages.at(i));
            Rect grid = fit_grid(column(i, card.y + 4, card.h - 8), sheet.rows, sheet.columns, Align::Left);
            grid.h = std::min(card.h - 8, 30.0F * static_cast<float>(sheet.rows));
            grid.y = card.centre().y - grid.h / 2;
            draw_heatmap(canvas, grid, view, sheet, scales.at(i));
            if (i == 0) label_rows(canvas, grid, view, tokens, labels);
            if (head + 1 == spec.heads)
                label_columns(canvas, {grid.x, card.y, grid.w, card.h}, view, head_columns(view, sheet));
        }
    }
    return area.y + column_label_height;
}

}  // namespace blockscope
