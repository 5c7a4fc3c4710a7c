#include "app/figures/dataflow/flow_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace blockscope {
namespace {

bool writes_stream(const Node& node) {
    return node.part == Part::ResidualAdd || node.part == Part::LateNorm;
}

/// Which box a step inside a block belongs to. Empty for one that the fold looks through.
std::string box_key(const Node& node, const BlockRecord& block, Fold fold) {
    std::string own = node.name.substr(block.name.size() + 1);
    if (fold == Fold::Ops || writes_stream(node)) return own;
    if (fold == Fold::Model) return node.role == Role::Attention ? "attn" : node.role == Role::Ffn ? "ffn" : "";

    const FlowGroup* group = traits_of(node).group;
    if (group == nullptr) return own;
    const std::string device = node.place.device > 0 ? fmt::format("device{}.", node.place.device + 1) : "";
    return fmt::format("{}{}", device, group->key);
}

/// The key of the serial block's box whose job this step does too. Empty if it does no other's.
std::string_view absorbed_key(const Node& node, Block block) {
    if (node.part == Part::BranchNorm && block == Block::Parallel) return "ffn.norm";
    return node.part == Part::ResidualAdd && block != Block::Serial ? "resid_mid" : "";
}

class FlowFolder {
public:
    FlowFolder(const View& view, Fold fold) : view_(view), graph_(view.graph()), call_(view.call()), fold_(fold) {}

    FlowLayout fold() {
        const std::vector<const BlockRecord*> blocks = blocks_on_show();
        add_start(*blocks.front());
        for (const BlockRecord* block : blocks) add_block(*block);
        add_end(*blocks.back());
        place_lanes();
        place_rows();
        return std::move(layout_);
    }

private:
    /// The cursor's block, or for the whole model every layer once: the looped ones as in the cursor's pass.
    std::vector<const BlockRecord*> blocks_on_show() const {
        if (fold_ != Fold::Model) return {&view_.block()};
        const Index pass = pass_on_show(view_);
        std::vector<const BlockRecord*> blocks;
        for (const BlockRecord& block : call_.blocks) {
            if (block.place.pass < 0 || block.place.pass == pass) blocks.push_back(&block);
        }
        return blocks;
    }

    void link(std::size_t box, NodeId input) {
        if (graph_[input].is_weight() || graph_[input].place.call != view_.focus.call) return;
        const auto known = box_of_.find(input);
        if (known == box_of_.end()) {
            for (const NodeId further : graph_[input].inputs) link(box, further);
            return;
        }
        std::vector<std::size_t>& inputs = layout_.boxes[box].inputs;
        if (known->second != box && std::find(inputs.begin(), inputs.end(), known->second) == inputs.end())
            inputs.push_back(known->second);
    }

    std::size_t add(const std::string& key, NodeId id, bool on_stream) {
        const auto [entry, is_new] = box_by_key_.try_emplace(key, layout_.boxes.size());
        if (is_new) layout_.boxes.push_back({.key = key, .on_stream = on_stream});
        layout_.boxes[entry->second].members.push_back(id);
        for (const NodeId input : graph_[id].inputs) link(entry->second, input);
        return box_of_[id] = entry->second;
    }

    void add_start(const BlockRecord& first) {
        if (fold_ != Fold::Model && &first != call_.blocks.data()) {
            layout_.boxes.push_back({.key = "x", .members = {first.stream_in}, .on_stream = true});
            return;
        }
        for (NodeId id = call_.ids; id <= call_.embedding; ++id) {
            if (!graph_[id].is_step()) continue;
            const bool own_box =
                id != call_.embedding && (fold_ == Fold::Ops || (fold_ == Fold::Model && id == call_.ids));
            stream_ = add(own_box                ? graph_[id].name
                          : fold_ == Fold::Model ? "embed"
                                                 : "x",
                          id, !own_box || graph_[id].part != Part::PositionEmbedding);
        }
    }

    void add_block(const BlockRecord& block) {
        const Spec& spec = view_.run.spec();
        const bool looped = block.place.stage == Stage::Loop && spec.loops > 1;
        const bool starts_pass = &block == call_.blocks.data() || (&block - 1)->place.pass != block.place.pass;
        const bool ends_pass = &block == &call_.blocks.back() || (&block + 1)->place.pass != block.place.pass;
        const bool adapted = graph_[block.stream_in].part == Part::Adapter;
        if ((looped || adapted) && fold_ == Fold::Model && starts_pass) {
            // The loop comes back to the stream, and not to whatever made it before the first pass.
            layout_.boxes.push_back({.key = "x", .members = {block.stream_in}, .inputs = {stream_}, .on_stream = true});
            stream_ = layout_.boxes.size() - 1;
        }
        if (adapted) layout_.boxes[stream_].members = {graph_[block.stream_in].inputs.front(), block.stream_in};
        if (looped && (fold_ != Fold::Model || starts_pass)) layout_.loop_start = stream_;
        box_of_[block.stream_in] = stream_;
        const std::string stem = fold_ == Fold::Model ? layer_name(block.place.stage, block.place.layer) +
                                                            (block.place.again ? ".again." : ".")
                                                      : "";
        const Block wiring = view_.run.layer_at(block.place).block;
        for (NodeId id = block.nodes.first; id < block.nodes.end(); ++id) {
            const std::string key = graph_[id].is_step() ? box_key(graph_[id], block, fold_) : "";
            if (key.empty()) continue;
            const std::size_t added = add(stem + key, id, writes_stream(graph_[id]));
            FlowBox& box = layout_.boxes[added];
            if (fold_ == Fold::Block) box.group = traits_of(graph_[id]).group;
            if (const std::string_view absent = absorbed_key(graph_[id], wiring); !absent.empty())
                box.stands_in_for = fmt::format("{}{}", stem, absent);
        }
        stream_ = box_of_.at(block.stream_out);
        if (!looped) return;

        layout_.loop_end = stream_;
        layout_.loop_norm =
            graph_.find(view_.focus.call, fmt::format("pass{}.norm", std::min(block.place.pass + 1, spec.loops - 1)))
                .value_or(no_node);
        layout_.more_above = fold_ != Fold::Model && !starts_pass;
        layout_.more_below = fold_ != Fold::Model && !ends_pass;
    }

    /// What follows the last block on show, up to the next block.
    void add_end(const BlockRecord& last) {
        box_of_[call_.blocks.back().stream_out] = stream_;
        const NodeId first = (fold_ == Fold::Model ? call_.blocks.back() : last).nodes.end();
        for (NodeId id = first; id <= call_.probabilities && graph_[id].place.layer < 0; ++id) {
            const Node& node = graph_[id];
            if (node.part == Part::AdapterInput) break;
            if (node.part == Part::PassNorm) box_of_[id] = stream_;
            if (!node.is_step() || node.part == Part::PassNorm) continue;
            const bool gate = node.part == Part::ExitGate;
            const std::string key = fold_ == Fold::Ops          ? node.name
                                    : gate                      ? "exit"
                                    : node.role == Role::Output ? "logits"
                                                                : node.name;
            add(key, id, fold_ != Fold::Block && !gate);
        }
    }

    const Node& lead(const FlowBox& box) const { return graph_[box.members.front()]; }

    /// Each device has lanes for its heads and then for its FFN. Negative for a box that stands between its neighbours.
    float own_lane(const FlowBox& box) const {
        const Node& node = lead(box);
        const Plan& plan = view_.run.plan();
        if (box.on_stream) return 0;
        if (node.place.layer < 0) return node.part == Part::Logits ? 2 : 1;
        if (fold_ == Fold::Model) return node.role == Role::Ffn ? 2 : 1;

        const Spec spec = view_.run.layer_at(node.place);
        const bool ops = fold_ == Fold::Ops;
        const Index head_lanes = spec.has_latent() ? 4 : 3;
        const Index head_columns = ops && plan.head_mode == HeadMode::Loop ? spec.heads / plan.devices : 1;
        const Index attention_lanes = head_columns * (ops ? head_lanes : 1);
        const Index ffn_lanes = ops && spec.gated() ? 2 : 1;
        // Several devices of a serial block would be mostly empty lanes, so there the FFN stands under the heads.
        const bool stacked = plan.devices > 1 && spec.block == Block::Serial;
        const Index ffn_from = stacked ? 0 : attention_lanes;
        const auto first = static_cast<float>(1 + std::max<Index>(0, node.place.device) *
                                                      std::max(attention_lanes, ffn_from + ffn_lanes));
        using Site = PartTraits::Site;
        const PartTraits traits = traits_of(node);
        if (traits.site == Site::Ffn && spec.has_experts()) {
            // Shared experts have an ordinary FFN's parts, and stand beside the routed ones.
            const bool shared =
                traits.group != nullptr && traits.group != &flow_group::router && traits.group != &flow_group::experts;
            return first + static_cast<float>(ffn_from) + (ops ? traits.lane : 0) +
                   (!shared ? 0.0F
                    : ops   ? 3.0F
                            : 1.0F);
        }
        if (traits.site == Site::Ffn) return first + static_cast<float>(ffn_from) + (ffn_lanes > 1 ? traits.lane : 0);
        if (traits.site != Site::Head && traits.site != Site::JoinedHeads) return -1;
        if (!ops) return first;
        if (traits.site == Site::JoinedHeads) return first + static_cast<float>(attention_lanes - 1) / 2;

        const float within = traits_of(carried_matrix(graph_, box.members.front())).lane;
        return first + static_cast<float>(head_lanes * (std::max<Index>(0, node.place.head) % head_columns)) + within;
    }

    void place_lanes() {
        std::vector<FlowBox>& boxes = layout_.boxes;
        for (FlowBox& box : boxes) box.lane = own_lane(box);
        const auto middle_of = [&](const std::vector<std::size_t>& others) {
            const auto [left, right] =
                std::minmax_element(others.begin(), others.end(),
                                    [&](std::size_t a, std::size_t b) { return boxes[a].lane < boxes[b].lane; });
            return (boxes[*left].lane + boxes[*right].lane) / 2;
        };
        // Norms and fused matmuls stand over what reads them; sums and what follows them, under what they read.
        for (std::size_t i = boxes.size(); i-- > 0;) {
            if (boxes[i].lane < 0 && traits_of(lead(boxes[i])).site == PartTraits::Site::BranchInput)
                boxes[i].lane = middle_of(readers_of(i));
        }
        for (FlowBox& box : boxes) {
            if (box.lane < 0) box.lane = middle_of(box.inputs);
            layout_.lanes = std::max(layout_.lanes, box.lane + 1);
        }
    }

    std::vector<std::size_t> readers_of(std::size_t box) const {
        std::vector<std::size_t> readers;
        for (std::size_t i = box + 1; i < layout_.boxes.size(); ++i) {
            const FlowBox& other = layout_.boxes[i];
            if (!other.on_stream && std::find(other.inputs.begin(), other.inputs.end(), box) != other.inputs.end())
                readers.push_back(i);
        }
        return readers;
    }

    /// Whether an earlier box stands in this one's place.
    bool is_taken(const FlowBox& box) const {
        return std::any_of(layout_.boxes.data(), &box, [&](const FlowBox& other) {
            return std::abs(other.lane - box.lane) < 0.9F && std::abs(other.row - box.row) < 0.8F;
        });
    }

    void place_rows() {
        std::vector<FlowBox>& boxes = layout_.boxes;
        for (FlowBox& box : boxes) {
            if (box.inputs.empty()) continue;
            const auto by_row = [&](std::size_t a, std::size_t b) { return boxes[a].row < boxes[b].row; };
            const FlowBox& latest = boxes[*std::max_element(box.inputs.begin(), box.inputs.end(), by_row)];
            box.row = latest.row + 1;
            // A sum over devices stands among their lanes, so it goes below them even where its own branch is short.
            for (const FlowBox* above = boxes.data(); lead(box).part == Part::AllReduce && above != &box; ++above) {
                if (lead(*above).place.device >= 0) box.row = std::max(box.row, above->row + 1);
            }

            const bool sole_branch = latest.on_stream && !box.on_stream && readers_of(box.inputs[0]).size() == 1 &&
                                     lead(box).part != Part::PositionEmbedding;
            if (sole_branch || (fold_ == Fold::Block && lead(box).part == Part::Logits)) box.row = latest.row;
            while (!box.on_stream && is_taken(box)) box.row += 1;
            if (lead(box).part == Part::ResidualAdd && box.key != "x" && lead(box).inputs.size() > 1) {
                // A single branch runs straight into its "+"; several need a row of their own to meet in.
                const bool straight = box.inputs.size() == 2 && latest.row > boxes[box.inputs[0]].row;
                box.plus_above = straight ? 0.9F : 0.8F;
                box.row = latest.row + (straight ? 0.9F : 1.6F);
            }
            layout_.rows = std::max(layout_.rows, box.row + 1);
        }
    }

    const View& view_;
    const Graph& graph_;
    const CallRecord& call_;
    Fold fold_;
    FlowLayout layout_;
    std::map<NodeId, std::size_t> box_of_;
    std::map<std::string, std::size_t> box_by_key_;
    std::size_t stream_ = 0;
};

}  // namespace

FlowLayout layout_flow(const View& view, Fold fold) {
    return FlowFolder(view, fold).fold();
}

std::shared_ptr<const FlowLayout> kept_flow_layout(const View& view, Fold fold) {
    const Index part = fold == Fold::Model ? pass_on_show(view) : view.focus.block;
    return view.run.remember(fmt::format("flow {} {} {}", name_of(fold), view.focus.call, part),
                             [&] { return layout_flow(view, fold); });
}

}  // namespace blockscope
