#include <fmt/core.h>

#include <algorithm>

#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/chip_rows.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/learning/learning_figures.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "engine/interpret/residual.h"

namespace blockscope {
namespace {

struct GradientRow {
    std::string label;
    NodeId node = no_node;
    bool is_total = false;
};

/// The rows for one sum into the stream: what it hands to its branches, and what the stream before it gets back.
void add_residual_rows(const View& view, NodeId sum, std::vector<GradientRow>& rows) {
    const Graph& graph = view.graph();
    const std::vector<NodeId>& gradient_of = graph.backward.value().gradient_of;
    const auto branch = [&](NodeId id) -> std::string {
        return graph[id].branch == Role::Attention ? "attention" : graph[id].branch == Role::Ffn ? "the FFN" : "both";
    };
    // It is not always the sum's first term: a mistake may leave it out.
    const NodeId middle = graph.find(0, view.block().name + ".resid_mid").value_or(sum);
    const NodeId stream = middle < sum ? middle : view.block().stream_in;
    for (const NodeId output : graph[sum].inputs) {
        // A block that adds its branches as one adds their biases in the same step.
        if (output != stream && !graph[output].is_weight())
            rows.push_back({"handed to " + branch(output), gradient_of[output]});
    }
    const NodeId total = gradient_of[stream];
    for (const NodeId share : graph[total].part == Part::GradientSum ? graph[total].inputs : std::vector{total}) {
        const NodeId through = graph[share].mirror.through;
        const bool in_block = view.block().nodes.contains(through);
        const bool shared = view.layer().shares_norm() && graph[through].part == Part::BranchNorm;
        rows.push_back({through == sum ? "carried past"
                                       : "+ back from " + (!in_block ? title_of(view.run, through)
                                                           : shared  ? "both"
                                                                     : branch(through)),
                        share});
    }
    rows.push_back({stream == view.block().stream_in ? "= stream x" : "= stream x′", total, true});
}

std::vector<GradientRow> stream_rows(const View& view) {
    const BlockRecord& block = view.block();
    std::vector<GradientRow> rows{{"stream y", view.graph().backward.value().gradient_of[block.stream_out], true}};
    for (NodeId id = block.nodes.last(); id >= block.nodes.first; --id) {
        if (view.graph()[id].part == Part::ResidualAdd) add_residual_rows(view, id, rows);
    }
    return rows;
}

/// Each pass's share for the last matrix that this block shares with other passes, and their sum. Empty if it has none.
std::vector<GradientRow> pass_rows(const View& view) {
    const Graph& graph = view.graph();
    const BlockRecord& block = view.block();
    for (NodeId id = block.nodes.last(); view.run.spec().loops > 1 && id >= block.nodes.first; --id) {
        for (const NodeId weight : graph[id].inputs) {
            if (!graph[weight].is_weight() || graph[weight].weight.kind != WeightKind::Matrix) continue;
            const NodeId total = graph.backward.value().gradient_of[weight];
            if (total == no_node || graph[total].part != Part::GradientSum || block.place.pass < 0) continue;
            std::vector<GradientRow> rows;
            for (const NodeId share : graph[total].inputs)
                rows.push_back(
                    {fmt::format("{}pass {}", rows.empty() ? "" : "+ ", graph[share].place.pass + 1), share});
            rows.push_back({"= all passes", total, true});
            return rows;
        }
    }
    return {};
}

/// One row of each tensor, on one scale, with its length.
void cut_gradient_rows(Canvas& canvas, Rect& area, const View& view, const std::vector<GradientRow>& rows, Index row,
                       float pitch) {
    std::vector<float> all;
    for (const GradientRow& each : rows)
        std::ranges::copy(view.run.trace()[each.node].row(row), std::back_inserter(all));
    const float scale = saturating_scale(view, all);
    for (const GradientRow& each : rows) {
        Rect line = area.cut_top(pitch - 3, 3);
        if (!canvas.shows(line)) continue;
        const std::span<const float> values = view.run.trace()[each.node].row(row);
        const Rect label = line.cut_left(std::min(134.0F, line.w * 0.42F), 4);
        canvas.text(label, each.label, each.is_total ? canvas.note().in(canvas.palette.ink).bold() : canvas.note());
        canvas.hit(label, Hit{select_cell(view, {each.node, {0, row, 0}}), sentence_of(view.run, each.node)});
        const Rect length = line.cut_right(54, 4);
        if (view.reached(each.node)) canvas.text(length, number_text(vector_length(values), 2), canvas.tick().right());
        draw_heatmap(canvas, line, view, {each.node, {0, row, 0}, 1, std::ssize(values)}, scale);
    }
    Rect legend = area.cut_top(14, 6);
    canvas.text(legend.cut_right(54, 4), "length", canvas.tick().right());
    cut_saturating_legend(canvas, legend, view, scale);
}

float draw_gradient_paths(Canvas& canvas, Rect area, const View& view) {
    if (!view.graph().backward) return draw_backward_offer(canvas, area);
    const std::vector<GradientRow> stream = stream_rows(view);
    const std::vector<GradientRow> passes = pass_rows(view);
    const Mistake mistake = view.run.plan().mistake;
    const bool last = view.focus.token == view.graph().calls[0].tokens.last();
    cut_paragraph(
        canvas, area,
        {{last                             ? "Nothing follows the last token, so its gradients are all 0."
          : mistake == Mistake::NoResidual ? "Where a branch replaces the stream, nothing carries the gradient past it."
          : mistake == Mistake::NormAfter  ? "The norm lies on the stream, so it changes the gradient that is carried."
          : view.layer().block == Block::Serial
              ? "The stream carries the gradient past each branch unchanged. The branch adds to it."
              : "Both branches are handed the same gradient, and the stream carries it past them.",
          canvas.note()}},
        6);
    const float pitch = std::clamp(
        (area.h - (passes.empty() ? 20.0F : 64.0F)) / static_cast<float>(stream.size() + passes.size()), 15.0F, 30.0F);
    cut_gradient_rows(canvas, area, view, stream, std::min(view.focus.token, view.graph().calls[0].tokens.last()),
                      pitch);
    if (passes.empty()) return area.y;
    cut_section(canvas, area, title_of(view.run, passes.back().node) + ", first row",
                "A looped layer's gradient is the sum over its passes.");
    cut_gradient_rows(canvas, area, view, passes, 0, pitch);
    return area.y;
}

}  // namespace

Figure gradient_paths_figure() {
    return {"gradient-paths", "Through the block",
            "One token's gradient, from the block's output y back to its input x. A looped layer adds up its passes.",
            [](const View& view) {
                return fmt::format("∇ at token {} ({}) · {}", view.focus.token + 1, view.run.token_at(view.focus.token),
                                   place_text(view.run.spec(), view.block().place));
            },
            enlarged_if_plain<draw_gradient_paths, 300>};
}

}  // namespace blockscope
