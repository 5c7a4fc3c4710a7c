#include "engine/graph/backward.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/ops/ops.h"

namespace blockscope {
namespace {

class BackwardEmitter {
public:
    explicit BackwardEmitter(Emitter& emit)
        : emit_(emit),
          graph_(emit.graph),
          call_(graph_.calls.front()),
          reads_(graph_.nodes.size()),
          handed_(reads_.size()) {
        record_.gradient_of.assign(reads_.size(), no_node);
    }

    BackwardRecord emit(const Descent& descent) {
        const auto appended_by = [&](const auto& work) {
            const NodeId first = std::ssize(graph_.nodes);
            work();
            return Range{first, std::ssize(graph_.nodes) - first};
        };
        count_reads();
        record_.nodes = appended_by([&] {
            emit_loss();
            record_.gradients = appended_by([&] { emit_gradients(); });
            record_.updates = appended_by([&] { emit_updates(descent); });
        });
        const auto forward_aliases = call_.aliases;
        lend_to_branch_probes();
        for (const auto& [alias, id] : forward_aliases) {
            if (record_.gradient_of.at(id) != no_node)
                call_.aliases.emplace_back("grad." + alias, record_.gradient_of[id]);
        }
        return std::move(record_);
    }

private:
    /// Ids, choices of experts and the zeros that stand in for a bias are not.
    bool is_differentiable(NodeId id) const {
        const Node& node = graph_[id];
        return node.part == Part::Weight || (node.part != Part::Choice && !node.inputs.empty());
    }

    void count_reads() {
        for (NodeId id = call_.logits; id >= 0; --id) {
            if (id != call_.logits && reads_[id] == 0) continue;
            for (const NodeId input : graph_[id].inputs) reads_[input] += is_differentiable(input) ? 1 : 0;
        }
    }

    NodeId append(const std::string& name, Part part, Mirror mirror, OpPtr op, std::vector<NodeId> inputs) {
        const Node& like = graph_[graph_[mirror.of].is_weight() ? mirror.through : mirror.of];
        emit_.place = like.place;
        const NodeId id = emit_.op(name, part, like.role, std::move(op), std::move(inputs));
        graph_.nodes[id].mirror = mirror;
        return id;
    }

    void emit_loss() {
        const NodeId p = call_.probabilities;
        record_.chances = append("loss.chance", Part::NextChance, {p, p}, ops::next_chance(), {p, call_.ids});
        record_.token_losses = append("loss.tokens", Part::TokenLoss, {p, p}, ops::token_loss(),
                                      {record_.chances, p, call_.logits, call_.ids});
        record_.loss = append("loss", Part::Loss, {p, p}, ops::mean_loss(), {record_.token_losses});
    }

    /// A node's readers all come after it, so going backward its gradient is whole by the time it is reached.
    void emit_gradients() {
        record_.gradient_of[call_.logits] = append("grad.logits", Part::Gradient, {call_.logits, call_.probabilities},
                                                   ops::logit_gradient(), {call_.probabilities, call_.ids});
        for (NodeId reader = call_.logits; reader >= 0; --reader) {
            if (record_.gradient_of[reader] == no_node) continue;
            for (Index input = 0; input < std::ssize(graph_[reader].inputs); ++input) hand_back(reader, input);
        }
    }

    void hand_back(NodeId reader, Index input) {
        std::vector<NodeId> operands = graph_[reader].inputs;
        const NodeId tensor = operands[input];
        if (reads_[tensor] == 0) return;
        const bool read_before = std::count(operands.begin(), operands.begin() + input, tensor) > 0;
        const NodeId arriving = record_.gradient_of[reader];
        operands.insert(operands.end(), {reader, arriving});

        const Mirror mirror{tensor, graph_[reader].is_weight() ? graph_[arriving].mirror.through : reader};
        const std::string whole = "grad." + graph_[tensor].name;
        const std::string name = reads_[tensor] == 1
                                     ? whole
                                     : fmt::format("{}.via.{}{}", whole, graph_[reader].name,
                                                   read_before ? fmt::format(".input{}", input + 1) : "");
        std::vector<NodeId>& handed = handed_[tensor];
        handed.push_back(
            append(name, Part::Gradient, mirror, ops::gradient(graph_[reader].op, input), std::move(operands)));
        if (std::ssize(handed) < reads_[tensor]) return;
        record_.gradient_of[tensor] =
            handed.size() == 1 ? handed.front() : append(whole, Part::GradientSum, mirror, ops::add(), handed);
    }

    /// Where a parallel block adds its branches as one, a branch's own output is only a probe. It is a term of that
    /// sum.
    void lend_to_branch_probes() {
        for (const BlockRecord& block : call_.blocks) {
            NodeId sum = block.stream_out;
            while (graph_[sum].part != Part::ResidualAdd) --sum;
            for (NodeId id = block.nodes.first; id < sum; ++id) {
                if (graph_[id].part != Part::BranchTotal && graph_[id].part != Part::BranchShare) continue;
                record_.gradient_of[id] = record_.gradient_of[sum];
                call_.aliases.emplace_back("grad." + graph_[id].name, record_.gradient_of[sum]);
            }
        }
    }

    void emit_updates(const Descent& descent) {
        for (NodeId id = 0; id < std::ssize(reads_); ++id) {
            const NodeId gradient = record_.gradient_of[id];
            if (graph_[id].part != Part::Weight || gradient == no_node) continue;
            const WeightKind kind = graph_[id].weight.kind;
            append("update." + graph_[id].name, Part::Update, graph_[gradient].mirror,
                   ops::update(descent, kind == WeightKind::Matrix || kind == WeightKind::Embedding), {id, gradient});
        }
    }

    Emitter& emit_;
    Graph& graph_;
    CallRecord& call_;
    /// By node of the forward pass: how often the ops that lead to the loss read it, and what they have handed back.
    std::vector<Index> reads_;
    std::vector<std::vector<NodeId>> handed_;
    BackwardRecord record_;
};

}  // namespace

void emit_backward(Emitter& emit, const Descent& descent) {
    emit.graph.backward = BackwardEmitter(emit).emit(descent);
    Range& nodes = emit.graph.calls.front().nodes;
    nodes.size = std::ssize(emit.graph.nodes) - nodes.first;
}

}  // namespace blockscope
