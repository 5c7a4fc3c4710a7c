#include "engine/graph/experts.h"

#include <fmt/format.h>

#include "engine/ops/ops.h"

namespace blockscope {
namespace {

class ExpertLayer {
public:
    explicit ExpertLayer(Emitter& emitter) : emit_(emitter) {}

    /// Σ share · Expert(x) over the chosen experts, plus the shared ones.
    NodeId emit(NodeId x, BlockRecord& record) {
        const Experts& experts = spec_.experts;
        const NodeId logits = linear("router", Part::Router, x);  // [T, experts]
        record.expert_scores =
            op("scores", Part::RouterScores, experts.sigmoid_scores ? ops::sigmoid() : ops::softmax(), {logits});
        choices_ = record.choices = op(
            "choices", Part::Choice, ops::choose_experts(experts),
            {record.expert_scores, emit_.bias(stem_ + "choice", Part::Choice, experts.sigmoid_scores)});  // [T, chosen]
        record.expert_shares =
            op("shares", Part::ExpertShares, ops::expert_shares(experts), {record.expert_scores, choices_});

        const NodeId gate = spec_.gated() ? routed("gate", Part::ExpertGate, x) : no_node;
        const NodeId up = routed("up", Part::ExpertUp, x);  // [T, chosen · expert_width]
        const NodeId hidden = activate("experts.", Part::ExpertActivation, Part::ExpertGating, gate, up);
        const NodeId outputs = routed("down", Part::ExpertDown, hidden);  // [T, chosen · width]
        return op("combined", Part::Combine, ops::combine_experts(),
                  {outputs, record.expert_shares, experts.shared > 0 ? shared(x) : no_node});
    }

private:
    NodeId op(const std::string& name, Part part, OpPtr op, std::vector<NodeId> inputs) {
        return emit_.op(name, part, Role::Ffn, std::move(op), std::move(inputs));
    }

    NodeId linear(const std::string& name, Part part, NodeId x) {
        return emit_.linear(name, part, Role::Ffn, stem_ + name, x, spec_.biases.ffn);
    }

    NodeId routed(const std::string& matrix, Part part, NodeId x) {
        std::vector<NodeId> inputs{x, choices_};
        const auto own = [&](Index expert) { return fmt::format("{}expert{}.{}", stem_, expert, matrix); };
        const Index count = spec_.experts.count;
        for (Index expert = 1; expert <= count; ++expert) inputs.push_back(emit_.weight(own(expert) + ".weight", part));
        for (Index expert = 1; spec_.biases.ffn && expert <= count; ++expert)
            inputs.push_back(emit_.bias(own(expert), part, true));
        return op("experts." + matrix, part, ops::expert_matmul(count), std::move(inputs));
    }

    NodeId activate(const std::string& prefix, Part activation, Part gating, NodeId gate, NodeId up) {
        const NodeId bent =
            op(prefix + "act", activation, ops::activate(spec_.activation), {spec_.gated() ? gate : up});
        return spec_.gated() ? op(prefix + "gated", gating, ops::multiply(), {bent, up}) : bent;
    }

    /// Every token uses them all, so they are one wide FFN.
    NodeId shared(NodeId x) {
        const NodeId gate = spec_.gated() ? linear("shared.gate", Part::FfnGate, x) : no_node;
        const NodeId up = linear("shared.up", Part::FfnUp, x);
        return linear("shared.down", Part::FfnDown, activate("shared.", Part::Activation, Part::Gating, gate, up));
    }

    Emitter& emit_;
    const Spec& spec_ = emit_.spec;
    std::string stem_ = emit_.layer() + ".ffn.";
    NodeId choices_ = no_node;
};

}  // namespace

NodeId emit_experts(Emitter& emit, NodeId x, BlockRecord& record) {
    const Emitter::Scope scope(emit, "ffn.");
    return ExpertLayer(emit).emit(x, record);
}

}  // namespace blockscope
