#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/layer_map.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/figures/why/word_line.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

struct ShownAttention {
    std::vector<float> weights;
    /// The first token's share, if it was set aside.
    std::optional<float> aside;
};

ShownAttention shown_attention(const View& view, HeadChoice chosen, Index position) {
    const Range heads = view.scene.is(setting::attention_of, AttentionOf::Layer) ? Range{0, view.run.spec().heads}
                                                                                 : Range{chosen.head, 1};
    ShownAttention shown{std::vector<float>(position + 1)};
    for (Index head = heads.first; head < heads.end(); ++head) {
        const std::vector<float> own = attention_from(view.run.inference, chosen.block, head, position);
        for (std::size_t key = 0; key < own.size(); ++key)
            shown.weights[key] += own[key] / static_cast<float>(heads.size);
    }
    if (!view.scene.get(setting::skip_first)) return shown;
    shown.aside = std::exchange(shown.weights[0], 0);
    const float rest = std::accumulate(shown.weights.begin(), shown.weights.end(), 0.0F);
    for (float& weight : shown.weights) weight = rest > 0 ? weight / rest : 0;
    return shown;
}

std::string whose_attention(const View& view, HeadChoice chosen) {
    if (view.scene.is(setting::attention_of, AttentionOf::Head)) return head_label(view.run, chosen);
    return fmt::format("{}, the mean of {}", block_label(view.run, chosen.block),
                       counted(view.run.spec().heads, "head"));
}

void cut_attention_controls(Canvas& canvas, Rect& area, const View& view, HeadChoice chosen) {
    const Scene& scene = view.scene;
    std::vector<ChipGroup> groups = head_chips(view, chosen);
    const bool of_layer = scene.is(setting::attention_of, AttentionOf::Layer);
    for (Chip& chip : groups.back().chips) {
        chip.changes.push_back(setting::attention_of.reset());
        chip.active = chip.active && !of_layer;
    }
    groups.back().chips.push_back(
        {"all", {setting::attention_of.to(AttentionOf::Layer)}, of_layer, "The mean over the layer's heads."});
    groups.push_back(
        {"", setting_chips(setting::attention_view, scene.get(setting::attention_view),
                           {{AttentionView::Words, "On the words"}, {AttentionView::Matrix, "As a matrix"}})});
    const bool skips = scene.get(setting::skip_first);
    groups.push_back(
        {"", {{"First token aside", {setting::skip_first.to(!skips)}, skips, std::string(setting::skip_first.help)}}});
    cut_chip_groups(canvas, area, groups);
}

void cut_shaded_text(Canvas& canvas, Rect& area, const View& view, std::span<const float> weights) {
    constexpr Index max_tokens = 256;
    const Index first = std::max<Index>(0, std::ssize(weights) - max_tokens);
    std::vector<Span> spans{{first > 0 ? "… " : "", canvas.body()}};
    for (Index position = first; position < std::min(view.call().tokens.end(), first + max_tokens); ++position) {
        const bool chosen = position == view.focus.token;
        const float weight = position < std::ssize(weights) ? weights[position] : 0;
        spans.push_back(
            {.text = view.run.token_at(position),
             .style = canvas.body().in(chosen ? canvas.palette.card : canvas.palette.ink),
             .hit = Hit{select_token(position), fmt::format("Token {} gets {}.", position + 1, percent_text(weight))},
             .background = chosen ? canvas.palette.ink : attention_shade(canvas.palette, weight)});
        spans.push_back({"  ", canvas.body()});
    }
    cut_paragraph(canvas, area, spans);
}

float draw_attention_on_words(Canvas& canvas, Rect area, const View& view, HeadChoice chosen) {
    const Index token = view.focus.token;
    const ShownAttention shown = shown_attention(view, chosen, token);
    const Index most = std::ranges::max_element(shown.weights) - shown.weights.begin();
    const std::vector<Index>& ids = view.run.inference.ids();
    const bool is_even = token > 0 && shown.weights[most] < 1.2F / static_cast<float>(token + 1);
    const std::string where = is_even         ? "about equally at all that it can see"
                              : most == token ? "most at itself"
                                              : "most at " + quoted_word(view.run, ids[most]);
    const std::string finding =
        !(shown.weights[most] > 0)
            ? "All of this token's attention goes to the first token."
            : fmt::format("{}{} looks {}.", canvas.plain ? "" : "In " + whose_attention(view, chosen) + ", ",
                          quoted_word(view.run, ids[token]), where);
    cut_caption(canvas, area, finding,
                shown.aside
                    ? fmt::format("The first token gets {}, which is set aside. The shares below divide up the rest.",
                                  percent_text(*shown.aside))
                    : fmt::format("A token shares out its attention among itself and the tokens before it.{}",
                                  canvas.interactive() ? " Click any token to see where it looks." : ""));
    const Rect line = area.cut_top(std::clamp(area.h * (canvas.plain ? 0.95F : 0.62F), 130.0F, 250.0F), 10);
    if (!draw_word_line(canvas, line, view, shown.weights).is_whole) cut_shaded_text(canvas, area, view, shown.weights);
    return area.y;
}

float draw_attention_matrix(Canvas& canvas, Rect area, const View& view, HeadChoice chosen) {
    const Index count = view.call().tokens.end();
    Rect heading = area.cut_top(18, 4);
    cut_legend(canvas, heading, 1, false);
    canvas.text(heading,
                fmt::format("Each row shows where one token looks{}.{}",
                            canvas.plain ? "" : " in " + whose_attention(view, chosen),
                            view.scene.get(setting::skip_first) ? " The first token's share is set aside." : ""),
                canvas.body());
    const Dim tokens{Axis::Token, count};
    const float labels = row_label_width(canvas, view, tokens);
    area.cut_left(labels);
    area.w = std::min(area.w, 110 * static_cast<float>(count));
    std::vector<std::string> words;
    for (Index position = 0; position < count; ++position) words.push_back(view.run.token_at(position));
    cut_column_labels(canvas, area, words);
    const Rect grid{area.x, area.y, area.w, std::min(std::max(area.h, 120.0F), 70 * static_cast<float>(count))};
    draw_cell_rows(canvas, grid, count, count, 1,
                   [&](Index row, std::span<const Index> columns, std::span<float> values) {
                       const std::vector<float> weights = shown_attention(view, chosen, row).weights;
                       for (std::size_t i = 0; i < columns.size(); ++i)
                           values[i] = columns[i] <= row ? weights[columns[i]] : -INFINITY;
                   });
    label_rows(canvas, grid, view, tokens, labels);
    canvas.outline(cell_rect(grid, count, count, {view.focus.token, 1}, {0, view.focus.token + 1}), canvas.palette.ink,
                   1.5F);
    canvas.hit(grid, [grid, count, view, chosen](Point at) {
        const auto [row, column] = cell_under(grid, count, count, at);
        const std::string tip =
            column > row ? "No token can look at a later one."
                         : fmt::format("Token {} ({}) gives {} to token {} ({}).", row + 1, view.run.token_at(row),
                                       number_text(shown_attention(view, chosen, row).weights[column], 3), column + 1,
                                       view.run.token_at(column));
        Changes changes = select_token(row);
        std::ranges::copy(choose_head(chosen), std::back_inserter(changes));
        return Hit{changes, tip, cell_rect(grid, count, count, {row, 1}, {column, 1})};
    });
    return grid.bottom();
}

float draw_attention(Canvas& canvas, Rect area, const View& view) {
    const std::optional<HeadChoice> chosen = chosen_head(view);
    if (!chosen) return draw_missing(canvas, area, "");
    cut_attention_controls(canvas, area, view, *chosen);
    return view.scene.is(setting::attention_view, AttentionView::Words)
               ? draw_attention_on_words(canvas, area, view, *chosen)
               : draw_attention_matrix(canvas, area, view, *chosen);
}

}  // namespace

Figure attention_figure() {
    return {
        "attention", "Attention",
        "Where a token looks. Until you choose a layer and a head, it shows the head that adds most to the next word.",
        fixed_subtitle("Where does a word look?"), magnified_figure<draw_attention>};
}

}  // namespace blockscope
