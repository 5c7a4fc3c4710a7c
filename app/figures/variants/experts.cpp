#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/variants/variant_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/layer_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"
#include "engine/cost/cost.h"
#include "engine/ops/ops.h"

namespace blockscope {
namespace {

/// Among the blocks that have experts: the chosen layer, or else the cursor's, or else the first. −1 if none has.
Index routed_block(const View& view) {
    const std::vector<BlockRecord>& blocks = view.call().blocks;
    for (const Index block : {view.scene.get(setting::chosen_layer).value_or(0) - 1, view.focus.block}) {
        if (Range{0, std::ssize(blocks)}.contains(block) && blocks[block].choices != no_node) return block;
    }
    const auto first = std::ranges::find_if(blocks, [](const BlockRecord& block) { return block.choices != no_node; });
    return first == blocks.end() ? -1 : first - blocks.begin();
}

std::vector<ChipGroup> expert_chips(const View& view, Index shown) {
    const Spec& spec = view.run.spec();
    const Index own = view.run.source().model.spec.experts.count;
    ChipGroup counts{"Experts"};
    for (const Index count : {Index{0}, own > 0 && own != 8 ? own : 4, Index{8}}) {
        counts.chips.push_back({count == 0 ? "none" : std::to_string(count),
                                {count == own ? setting::experts.reset() : setting::experts.to(count),
                                 setting::chosen_experts.reset(), setting::devices.reset()},
                                count == spec.experts.count,
                                std::string(setting::experts.help)});
    }
    std::vector<ChipGroup> groups{counts};
    if (shown >= 0) {
        std::vector<std::pair<Index, std::string>> few;
        for (Index count = 1; count <= std::min<Index>(3, spec.experts.count); ++count)
            few.emplace_back(count, std::to_string(count));
        groups.push_back({"per token", setting_chips(setting::chosen_experts, spec.experts.chosen, few)});
        const auto step = [&](const char* label, Index direction) {
            const std::vector<BlockRecord>& blocks = view.call().blocks;
            Index block = shown + direction;
            const Range all{0, std::ssize(blocks)};
            while (all.contains(block) && blocks[block].choices == no_node) block += direction;
            return Chip{label, all.contains(block) ? Changes{setting::chosen_layer.to(block + 1)} : Changes{}, false,
                        "Shows another layer's routing."};
        };
        groups.push_back({"Layer", {step("‹", -1), step("›", 1)}});
    }
    if (const std::optional<Chip> train = train_chip(view)) groups.push_back({"", {*train}});
    return groups;
}

/// Where one token's routing is recorded.
struct RoutedToken {
    const BlockRecord& block;
    Index row;
};

RoutedToken routed_token(const View& view, Index block, Index position) {
    const CallRecord& call = view.graph().calls[view.run.call_of(position)];
    return {call.blocks[block], position - call.tokens.first};
}

void draw_routing_row(Canvas& canvas, Rect row, const View& view, const RoutedToken& token) {
    const Experts& experts = view.run.spec().experts;
    const float pitch = row.w / static_cast<float>(experts.count);
    const auto cell = [&](Index expert) {
        return span_of_columns(row, {expert, 1}, experts.count).inset(std::min(1.5F, pitch / 8), 1.5F);
    };
    canvas.fill(row.inset(0, 1.5F), canvas.palette.well, 3);
    canvas.hit(row, [view, row, scores = token.block.expert_scores, at = token.row](Point pointer) {
        const Index expert = column_under(row, view.run.spec().experts.count, pointer);
        const CellRef score{scores, {0, at, expert}};
        return Hit{select_cell(view, score), fmt::format("Expert {} scores {}, and is not chosen.", expert + 1,
                                                         number_text(view.value(score), 3))};
    });
    for (Index k = 0; k < experts.chosen; ++k) {
        const Index expert = ops::expert_in(view.value({token.block.choices, {0, token.row, k}}), experts.count);
        const CellRef share{token.block.expert_shares, {0, token.row, k}};
        const Colour colour = k == 0 ? canvas.palette.ffn : canvas.palette.tint(canvas.palette.ffn, 0.4F);
        canvas.fill(cell(expert), colour, 3);
        const std::string text = fixed_text(view.value(share), 2);
        const TextStyle style = canvas.note().in(Palette::ink_on(colour)).centred();
        if (canvas.width(text, style.bold()) < pitch - 4)
            canvas.text(cell(expert).centre(), text, k == 0 ? style.bold() : style);
        canvas.hit(cell(expert), [view, share, expert](Point /*at*/) {
            return Hit{select_cell(view, share),
                       fmt::format("Choice {} is expert {}. Its output is multiplied by {}.", share.cell.column + 1,
                                   expert + 1, number_text(view.value(share), 3))};
        });
    }
}

/// One number under or over each expert, where there is room.
template <class Number>
void number_experts(Canvas& canvas, Rect row, Index count, const Number& number) {
    const TextStyle style = canvas.note().in(canvas.palette.ink).centred();
    const float pitch = row.w / static_cast<float>(count);
    for (Index expert = 0; expert < count; expert += static_cast<Index>(std::ceil(28 / pitch)))
        canvas.text(Point{row.x + pitch * (static_cast<float>(expert) + 0.5F), row.centre().y},
                    std::to_string(number(expert)), style);
}

float draw_routing(Canvas& canvas, Rect area, const View& view, Index block) {
    const Experts& experts = view.run.spec().experts;
    const Dim tokens{Axis::Token, view.call().tokens.end()};
    const float names = std::max(row_label_width(canvas, view, tokens), 52.0F);
    area.w = std::min(area.w, names + 110 * static_cast<float>(experts.count));
    const auto cut_named = [&](std::string_view name) {
        Rect row = area.cut_top(20);
        canvas.text(row.cut_left(names).inset(3, 0), name, canvas.note().right());
        return row;
    };
    number_experts(canvas, cut_named("expert"), experts.count, [](Index expert) { return expert + 1; });
    const float pitch = std::clamp((area.h - 48) / static_cast<float>(tokens.size), 18.0F, 36.0F);
    Rect grid = area.cut_top(pitch * static_cast<float>(tokens.size));
    grid.cut_left(names);
    label_rows(canvas, grid, view, tokens, names);
    std::vector<Index> load(experts.count);
    for (Index position = 0; position < tokens.size; ++position) {
        const RoutedToken token = routed_token(view, block, position);
        for (const float choice : view.run.trace()[token.block.choices].row(token.row))
            ++load[ops::expert_in(choice, experts.count)];
        if (const Rect row = grid.cut_top(pitch); canvas.shows(row)) draw_routing_row(canvas, row, view, token);
    }
    number_experts(canvas, cut_named("tokens"), experts.count, [&](Index expert) { return load[expert]; });
    cut_paragraph(canvas, area,
                  {{"A number is what that expert's output is multiplied by.", canvas.tick()},
                   {experts.chosen > 1 ? " The stronger colour is the token's first choice." : "", canvas.tick()}});
    return area.y;
}

float draw_experts(Canvas& canvas, Rect area, const View& view) {
    const Spec& spec = view.run.spec();
    const Index block = routed_block(view);
    cut_chip_groups(canvas, area, expert_chips(view, block));
    if (block < 0) {
        cut_caption(
            canvas, area, "This model has one FFN in each layer, and every token goes through it.",
            "With experts, a layer has several FFNs and a router picks a few for each token. The model then holds more "
            "parameters than any one token uses.");
        cut_chip_rows(canvas, area, "",
                      {{"Open a miniature of Mixtral", changes_to_open(view.scene, "mini-mixtral-8x7b")}});
        return area.y;
    }
    const auto cost = view.run.remember("cost of experts", [&] { return cost_of({spec}); });
    cut_caption(canvas, area,
                fmt::format("In {}, each token goes to {} of {}.", block_label(view.run, block), spec.experts.chosen,
                            counted(spec.experts.count, "expert")),
                fmt::format("So a token uses {} of the model's {} parameters.{}{}", grouped(cost->active_parameters),
                            grouped(cost->parameters),
                            spec.experts.shared > 0 ? " Every token also goes to the shared experts." : "",
                            provenance_of(view.run).as_trained
                                ? ""
                                : " The model was not trained like this, so its choices mean little."));
    return draw_routing(canvas, area, view, block);
}

}  // namespace

Figure experts_figure() {
    return {"experts", "Experts", "A mixture of experts: a router sends each token to a few of the layer's FFNs.",
            fixed_subtitle("Which expert does each token go to?"), magnified_figure<draw_experts>};
}

}  // namespace blockscope
