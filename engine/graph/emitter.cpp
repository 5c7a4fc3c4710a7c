#include "engine/graph/emitter.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "engine/graph/mistake.h"
#include "engine/model/layers.h"
#include "engine/ops/ops.h"

namespace blockscope {
namespace {

/// With one allocation: making names is much of what a small model's decoding costs.
std::string prefixed(std::string_view prefix, std::string_view name) {
    std::string whole;
    whole.reserve(prefix.size() + name.size());
    whole.append(prefix).append(name);
    return whole;
}

}  // namespace

Emitter::Emitter(Spec model_spec, Plan work_plan) : model(std::move(model_spec)), plan(std::move(work_plan)) {
    validate(model, plan);
    plan = settle_mistake(model, std::move(plan));
    const std::vector<WeightSlot> slots = weight_slots(model);
    // Room for about one pass: moving nodes as the list grows is a good part of a small model's time.
    graph.nodes.reserve(5 * slots.size());
    weight_slots_.reserve(slots.size());
    for (const WeightSlot& slot : slots) weight_slots_.emplace(slot.name, slot);
}

NodeId Emitter::append(Node&& node) {
    // Optional inputs, such as a bias, come last and are left out where the model has none.
    std::erase(node.inputs, no_node);
    input_shapes_.clear();
    for (const NodeId input : node.inputs) input_shapes_.push_back(graph[input].shape);
    node.shape = node.op->shape(input_shapes_);

    const NodeId id = std::ssize(graph.nodes);
    if (node.is_step()) graph.steps.push_back(id);
    if (node.is_weight()) graph.weights.emplace(node.name, id);
    graph.nodes.push_back(std::move(node));
    return id;
}

NodeId Emitter::op(std::string_view name, Part part, Role role, OpPtr op, std::vector<NodeId> inputs) {
    return append({.name = prefixed(prefix.full, name),
                   .op = std::move(op),
                   .inputs = std::move(inputs),
                   .part = part,
                   .role = role,
                   .place = place,
                   .branch = role,
                   .block_name_size = prefix.block_size,
                   .name_of_whole = prefix.unsplit.size() == prefix.full.size() ? "" : prefixed(prefix.unsplit, name)});
}

void Emitter::alias(std::string_view name, NodeId id) {
    graph.calls.back().aliases.emplace_back(prefixed(prefix.full, name), id);
}

NodeId Emitter::weight(const std::string& name, Part owner) {
    if (const auto made = graph.weights.find(name); made != graph.weights.end()) return made->second;
    const auto found = weight_slots_.find(name);
    if (found == weight_slots_.end())
        throw std::logic_error(fmt::format("The graph names {}, which the model lacks.", name));
    const WeightSlot& slot = found->second;
    return append({.name = name, .op = ops::given(slot.shape), .part = Part::Weight, .weight = {owner, slot.kind}});
}

NodeId Emitter::linear(std::string_view name, Part part, Role role, const std::string& stem, NodeId x, bool biased) {
    return op(name, part, role, ops::matmul(), {x, weight(stem + ".weight", part), bias(stem, part, biased)});
}

NodeId Emitter::columns_of(NodeId whole, Range columns) {
    if (whole == no_node || columns.size == graph[whole].shape.columns.size) return whole;
    return arranged(fmt::format("{}[:,{}:{}]", graph[whole].name, columns.first, columns.end()), graph[whole].weight,
                    ops::slice_columns(columns, columns.first), {whole});
}

NodeId Emitter::rows_of(NodeId whole, Range rows) {
    if (rows.size == graph[whole].shape.rows.size) return whole;
    return arranged(fmt::format("{}[{}:{},:]", graph[whole].name, rows.first, rows.end()), graph[whole].weight,
                    ops::slice_rows(rows), {whole});
}

NodeId Emitter::arranged(const std::string& name, WeightUse use, OpPtr op, std::vector<NodeId> inputs) {
    if (const auto made = graph.weights.find(name); made != graph.weights.end()) return made->second;
    return append(
        {.name = name, .op = std::move(op), .inputs = std::move(inputs), .part = Part::ArrangedWeight, .weight = use});
}

bool is_muted(const Plan& plan, const Place& block, std::string_view part) {
    if (plan.mute.empty()) return false;
    const std::string layer = layer_name(block.stage, block.layer);
    const std::string this_run = fmt::format("{}{}.{}", layer, block.again ? again_suffix : "", part);
    const std::string this_pass = fmt::format("pass{}.{}", block.pass + 1, this_run);
    // Without a pass, a layer of the stack stands for all of its runs.
    const std::string always = block.stage == Stage::Loop ? fmt::format("{}.{}", layer, part) : this_run;
    return std::ranges::any_of(
        plan.mute, [&](const std::string& name) { return name == always || name == this_run || name == this_pass; });
}

Emitter::Scope::Scope(Emitter& emitter, std::string_view prefix, Level level)
    : emitter_(emitter),
      full_size_(emitter.prefix.full.size()),
      unsplit_size_(emitter.prefix.unsplit.size()),
      block_size_(emitter.prefix.block_size),
      place_(emitter.place) {
    emitter.prefix.full += prefix;
    if (level != Level::Piece) emitter.prefix.unsplit += prefix;
    if (level == Level::Block) emitter.prefix.block_size = emitter.prefix.unsplit.size();
}

Emitter::Scope::~Scope() {
    emitter_.prefix.full.resize(full_size_);
    emitter_.prefix.unsplit.resize(unsplit_size_);
    emitter_.prefix.block_size = block_size_;
    emitter_.place = place_;
}

}  // namespace blockscope
