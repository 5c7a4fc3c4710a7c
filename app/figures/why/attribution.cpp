#include <fmt/core.h>

#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/layer_map.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"

namespace blockscope {
namespace {

/// "embedding +0.10, heads +3.20, FFNs −0.40"
std::string sums_by_writer(const std::vector<Attribution>& parts) {
    using Writer = Contribution::Writer;
    std::string text;
    for (const auto& [writer, name] :
         {std::pair(Writer::Head, "heads"), std::pair(Writer::Ffn, "FFNs"), std::pair(Writer::Token, "embedding"),
          std::pair(Writer::Biases, "biases"), std::pair(Writer::Edits, "interventions")}) {
        double sum = 0;
        for (const Attribution& part : parts) sum += part.writer == writer ? part.value : 0;
        if (sum != 0) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, fixed_text(sum, 2, true));
    }
    return text;
}

float draw_attribution(Canvas& canvas, Rect area, const View& view) {
    const Run& run = view.run;
    const Metric metric = chosen_metric(view, view.focus.logit);
    cut_chip_groups(canvas, area, metric_chips(view, metric, view.focus.token));
    const Finding<std::vector<Attribution>> parts = attribution(view);
    if (!parts.current) return draw_missing(canvas, area, parts.problem);

    const Index heads = run.spec().heads;
    const auto name_of = [&run, heads](MapCell cell) {
        return cell.column < heads ? head_label(run, {cell.block, cell.column})
                                   : block_label(run, cell.block) + ", FFN";
    };
    LayerMap map{.columns = head_columns(run.spec()), .across = "head", .name_of = name_of};
    map.columns.emplace_back("FFN");
    for (const Attribution& part : *parts.value) {
        if (part.block >= 0) map.values.push_back(static_cast<float>(part.value));
    }
    map.legend = metric.against ? fmt::format("toward {} ← → toward {}", quoted_word(run, *metric.against),
                                              quoted_word(run, metric.answer))
                                : fmt::format("away from ← → toward {}", quoted_word(run, metric.answer));
    if (const std::optional<Index> layer = view.scene.get(setting::chosen_layer);
        layer && *layer <= run.spec().executed_layers())
        map.marked = {*layer - 1, view.focus.head};
    map.hit = [name_of, heads, values = map.values](MapCell cell) {
        const std::string tip =
            fmt::format("{} adds {}.", name_of(cell), number_text(values[cell.block * (heads + 1) + cell.column]));
        return cell.column < heads ? Hit{choose_head({cell.block, cell.column}), tip + " Click to choose this head."}
                                   : Hit{{}, tip};
    };
    const double total =
        metric.of(run.trace()[view.graph().calls[view.focus.token_call].logits].row(view.focus.token_row));
    cut_caption(
        canvas, area,
        fmt::format("After {}, {} is {}.", quoted_token(view), metric_text(run, metric), fixed_text(total, 2, true)),
        fmt::format("It is a sum of what each part writes: {}. A part's effect on later parts counts as theirs.",
                    sums_by_writer(*parts.value)));
    return draw_layer_map(canvas, area, view, map);
}

}  // namespace

Figure attribution_figure() {
    return {"attribution", "This or that",
            "Splits the difference between two logits among the heads and FFNs that wrote it.",
            fixed_subtitle("Why this word rather than that?"), magnified_figure<draw_attribution>};
}

}  // namespace blockscope
