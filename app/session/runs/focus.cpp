#include "app/session/runs/focus.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/analyses/long_working.h"
#include "app/session/compare/comparison.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/part_traits.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool columns_belong_to_heads(const Node& node) {
    return traits_of(node).layout == PartTraits::Layout::HeadsSideBySide;
}

/// The heads that a cell belongs to: several for shared K and V, none outside attention.
Range heads_of(const Run& run, const CellRef& ref) {
    const Node& node = run.graph()[ref.node];
    const Index group = heads_per_plane(run, ref.node);
    if (node.place.head >= 0) return {node.place.head / group * group, group};
    if (node.shape.planes.axis == Axis::Head) return {(node.shape.planes.first + ref.cell.plane) * group, group};
    if (!columns_belong_to_heads(node)) return {};
    return {(node.shape.columns.first + ref.cell.column) / run.spec().head_width * group, group};
}

/// Most of a gradient can be 0, which shows nothing. It looks in this cell's row or, for a weight, in the first rows.
Cell strongest_gradient(const Run& run, NodeId id, Cell cell) {
    const Node& node = run.graph()[id];
    const TensorView& gradient = run.trace()[node.part == Part::Update ? node.inputs[1] : id];
    const Index columns = node.shape.columns.size;
    const bool of_weight = run.graph()[node.mirror.of].is_weight();
    const std::span<const float> values = of_weight
                                              ? gradient.values().first(std::min<Index>(node.shape.size(), 1 << 20))
                                              : gradient.row(cell.plane * node.shape.rows.size + cell.row);
    const Index at = std::ranges::max_element(values, {}, [](float value) { return std::abs(value); }) - values.begin();
    return {cell.plane, of_weight ? at / columns : cell.row, at % columns};
}

CellRef default_cell(const Run& run, const Focus& focus) {
    const Node& node = run.graph()[focus.cursor];
    const auto within = [](const Dim& dim, Index wanted) {
        return std::clamp<Index>(wanted - dim.first, 0, dim.size - 1);
    };
    const Index head = focus.head / heads_per_plane(run, focus.cursor);
    Cell cell{within(node.shape.planes, head), within(node.shape.rows, focus.token), 0};

    if (node.shape.columns.axis == Axis::Vocabulary) cell.column = focus.logit;
    if (columns_belong_to_heads(node) && node.shape.columns.range().contains(head * run.spec().head_width)) {
        cell.column = within(node.shape.columns, head * run.spec().head_width);
    }
    if (node.shape.columns.axis == Axis::Key || node.part == Part::Activation) {
        const std::span<const float> row = run.trace()[focus.cursor].row(cell.plane * node.shape.rows.size + cell.row);
        cell.column = std::max_element(row.begin(), row.end()) - row.begin();
    }
    if (node.is_backward()) cell = strongest_gradient(run, focus.cursor, cell);
    return {focus.cursor, cell};
}

/// The cell that this one is a plain copy of, if it is one.
std::optional<CellRef> original_of(const Run& run, const CellRef& ref) {
    const Node& node = run.graph()[ref.node];
    if (!node.op->regroups()) return std::nullopt;
    const Expr copy = run.trace().explain(run.graph(), ref.node, ref.cell).lines.back().expr;
    if (copy.kind != Expr::Kind::Operand) return std::nullopt;
    return CellRef{node.inputs[copy.source], copy.cell};
}

void light_operands(const Run& run, const Node& node, const Expr& expr, std::map<CellRef, Index>& lit) {
    for (const Expr& argument : expr.arguments) light_operands(run, node, argument, lit);
    if (expr.kind != Expr::Kind::Operand) return;
    for (std::optional<CellRef> ref = CellRef{node.inputs[expr.source], expr.cell}; ref; ref = original_of(run, *ref)) {
        if (!lit.emplace(*ref, expr.source).second) break;
    }
}

/// A cell of the row that this one's arithmetic sums over, if that is a real model's vocabulary.
std::optional<CellRef> long_row_of(const Run& run, const CellRef& ref) {
    const Graph& graph = run.graph();
    const Node& node = graph[ref.node];
    if (run.spec().vocabulary <= max_written_terms || run.trace().is_overwritten(ref.node, ref.cell))
        return std::nullopt;
    if (node.part == Part::Probabilities) return CellRef{node.inputs[0], ref.cell};
    if (node.part == Part::Gradient && node.mirror.of == graph.calls[0].final_norm)
        return CellRef{node.inputs.back(), {0, ref.cell.row, 0}};
    return std::nullopt;
}

/// The position with the largest loss. The last has none, and the first attends only to itself, which teaches little.
Index worst_token(const Run& run) {
    const std::span<const float> losses = run.trace()[run.graph().backward.value().token_losses].values();
    return std::max_element(losses.begin() + (losses.size() > 1 ? 1 : 0), losses.end()) - losses.begin();
}

Index chosen_or(std::optional<Index> chosen, Index counted_from, Index count, Index fallback) {
    return chosen && *chosen - counted_from < count ? *chosen - counted_from : fallback;
}

/// The scene's step. A click on the B side of Compare may name one that only B has, which stands for its match.
std::optional<NodeId> named_step(const Run& run, Index call, const std::string& name) {
    const std::optional<NodeId> own = run.graph().find(call, name);
    if (own || !run.with_b) return own;
    const Graph& other = run.with_b->other->graph();
    const std::optional<NodeId> theirs = other.find(call, name);
    if (!theirs) return std::nullopt;
    return matching_step(other, *theirs, run.graph(), call);
}

/// Likewise for a cell.
std::optional<CellRef> named_cell(const Run& run, Index call, std::string_view address) {
    const std::optional<CellRef> own = cell_at(run.graph(), call, address);
    if (own || !run.with_b) return own;
    const std::optional<CellRef> theirs = cell_at(run.with_b->other->graph(), call, address);
    return theirs ? counterpart(run.with_b->backward, *theirs) : std::nullopt;
}

void note_scaled_gain(const Run& run, const Node& node, Explanation& working) {
    for (const GainScale& gain : run.request.setup.gains) {
        if (node.name == gain.weight())
            working.note += fmt::format(" An intervention multiplies the stored gain by {}.", number_text(gain.factor));
    }
}

}  // namespace

bool Focus::probe_reached(const Graph& graph, NodeId id) const {
    const std::vector<NodeId>& inputs = graph[id].inputs;
    return std::all_of(inputs.begin(), inputs.end(), [&](NodeId input) { return reached(graph, input); });
}

Index pass_on_show(const View& view) {
    const Place& at = view.block().place;
    return at.stage == Stage::Coda ? view.run.spec().loops - 1 : std::max<Index>(0, at.pass);
}

NodeId carried_node(const Graph& graph, NodeId id) {
    while (traits_of(graph[id]).carries_matrix) {
        const std::vector<NodeId>& inputs = graph[id].inputs;
        id = graph[inputs.back()].is_weight() ? inputs.front() : inputs.back();
    }
    return id;
}

Part carried_matrix(const Graph& graph, NodeId id) {
    return graph[carried_node(graph, id)].part;
}

Index heads_per_plane(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    const Part matrix = carried_matrix(run.graph(), node.is_backward() ? node.mirror.of : id);
    return matrix == Part::Key || matrix == Part::Value ? run.spec().heads_per_kv() : 1;
}

Focus focus_of(const Run& run, const Scene& scene) {
    const Graph& graph = run.graph();
    Focus focus;
    focus.call = chosen_or(scene.get(setting::call), 1, std::ssize(graph.calls), std::ssize(graph.calls) - 1);
    const CallRecord& call = graph.calls[focus.call];
    NodeId named = named_step(run, focus.call, scene.get(setting::step)).value_or(no_node);
    if (named == no_node || graph[named].is_weight()) named = call.nodes.last();
    focus.step = step_at_or_before(graph, named);
    focus.cursor = graph.steps[focus.step];
    if (graph[focus.cursor].is_backward()) focus.mirror = graph[focus.cursor].mirror;
    const NodeId in_forward = focus.mirror ? focus.mirror->through : focus.cursor;
    while (focus.block + 1 < std::ssize(call.blocks) && call.blocks[focus.block + 1].nodes.first <= in_forward)
        ++focus.block;

    focus.token = chosen_or(scene.get(setting::token), 1, call.tokens.end(),
                            focus.mirror ? worst_token(run) : call.tokens.last());
    focus.token_call = call.tokens.contains(focus.token) ? focus.call : run.call_of(focus.token);
    focus.token_row = focus.token - graph.calls[focus.token_call].tokens.first;
    focus.head =
        chosen_or(scene.get(setting::head), 1, run.spec().heads, std::max<Index>(0, graph[focus.cursor].place.head));
    const Index likeliest = choose_token(run.trace()[graph.calls[focus.token_call].logits].row(focus.token_row), {}, 0);
    focus.logit = chosen_or(scene.get(setting::logit), 0, run.spec().vocabulary, likeliest);

    for (const std::string_view address : split(scene.get(setting::cell), ">")) {
        if (const std::optional<CellRef> ref = named_cell(run, focus.call, address)) focus.trail.push_back(*ref);
    }
    if (focus.trail.empty()) focus.trail.push_back(default_cell(run, focus));
    const CellRef cell = focus.trail.back();
    focus.lit[cell] = Focus::inspected;
    focus.long_row = long_row_of(run, cell);
    if (focus.long_row) {
        focus.lit[*focus.long_row] = 0;
        return focus;
    }
    focus.working = run.trace().explain(graph, cell.node, cell.cell);
    note_scaled_gain(run, graph[cell.node], focus.working);
    for (const Explanation::Line& line : focus.working.lines)
        light_operands(run, graph[cell.node], line.expr, focus.lit);
    return focus;
}

void check_references(const Run& run, const Scene& scene) {
    const Graph& graph = run.graph();
    const auto at_most = [&](const Declared<std::optional<Index>>& declared, Index max) {
        if (const std::optional<Index> chosen = scene.get(declared); chosen && *chosen > max)
            throw InputError(fmt::format("{} is {}, but the last in this run is {}.", declared.key, *chosen, max));
    };
    at_most(setting::call, std::ssize(graph.calls));
    const Index call = focus_of(run, scene).call;
    at_most(setting::token, graph.calls[call].tokens.end());
    at_most(setting::head, run.spec().heads);
    at_most(setting::logit, run.spec().vocabulary - 1);
    at_most(setting::against, run.spec().vocabulary - 1);
    at_most(setting::chosen_layer, run.spec().executed_layers());

    if (scene.has(setting::step) && !named_step(run, call, scene.get(setting::step))) {
        throw InputError(fmt::format("There is no step \"{}\".{}", scene.get(setting::step),
                                     did_you_mean(scene.get(setting::step), tensor_names(graph, call))));
    }
    for (const std::string_view address : split(scene.get(setting::cell), ">")) {
        if (!cell_at(graph, call, address) && !(run.with_b && cell_at(run.with_b->other->graph(), call, address)))
            throw InputError(
                fmt::format("There is no cell \"{}\": write tensor[plane,row,column], each from 0.", address));
    }
    for (const Edit& edit : run.request.setup.edits) {
        if (!edited_cell(graph, call, edit))
            throw InputError(fmt::format("The edit \"{}\" names no cell of this run.", edits_text({edit})));
    }
}

CellRef stored_cell(const Run& run, CellRef ref) {
    while (run.graph()[ref.node].part == Part::ArrangedWeight) {
        const std::optional<CellRef> original = original_of(run, ref);
        if (!original) break;
        ref = *original;
    }
    return ref;
}

Changes select_token(Index position) {
    return {setting::token.to(position + 1), setting::logit.reset(), setting::cell.reset()};
}

Changes select_cell(const View& view, CellRef ref, Index after) {
    const Graph& graph = view.graph();
    // A shard or a fused matrix is only an arrangement: the stored weight is what the user can recognise.
    if (after > 0) ref = stored_cell(view.run, ref);
    const Node& node = graph[ref.node];
    Changes changes = view.reached(ref.node) ? Changes{} : move_to(view, step_at_or_before(graph, ref.node));

    std::vector<CellRef> trail(view.focus.trail.begin(), view.focus.trail.begin() + after);
    trail.push_back(ref);
    changes.push_back(setting::cell.to(trail_text(graph, trail)));

    if (node.shape.rows.axis == Axis::Token && !node.is_weight())
        changes.push_back(setting::token.to(node.shape.rows.first + ref.cell.row + 1));
    if (node.shape.columns.axis == Axis::Vocabulary) changes.push_back(setting::logit.to(ref.cell.column));
    if (const Range heads = heads_of(view.run, ref); heads.size > 0 && !heads.contains(view.focus.head)) {
        changes.push_back(setting::head.to(heads.first + 1));
    }
    return changes;
}

}  // namespace blockscope
