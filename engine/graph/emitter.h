#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/graph/graph.h"
#include "engine/graph/plan.h"

namespace blockscope {

/// Whether "attn", "ffn" or "attn.head2" is muted in this run of a block.
bool is_muted(const Plan& plan, const Place& block, std::string_view part);

/// What stands before an op's own name in a node's name, and in its unsplit name.
struct NamePrefix {
    std::string full;
    std::string unsplit;
    /// How much of either names the block.
    std::size_t block_size = 0;
};

/// Appends nodes to a graph under the current name prefix and place.
class Emitter {
public:
    Emitter(Spec model_spec, Plan work_plan);

    NodeId op(std::string_view name, Part part, Role role, OpPtr op, std::vector<NodeId> inputs);
    void alias(std::string_view name, NodeId id);

    /// The stored weight of this name. It is a bug, and throws, if the spec has none.
    NodeId weight(const std::string& name, Part owner);
    /// `stem` + ".bias" if it is `wanted`, and otherwise no_node.
    NodeId bias(const std::string& stem, Part owner, bool wanted) {
        return wanted ? weight(stem + ".bias", owner) : no_node;
    }
    /// x times the weight `stem` + ".weight", plus its bias if it is `biased`.
    NodeId linear(std::string_view name, Part part, Role role, const std::string& stem, NodeId x, bool biased);
    /// Some of a weight's columns or rows; the weight itself if that is all of them, or if it is no_node.
    NodeId columns_of(NodeId whole, Range columns);
    NodeId rows_of(NodeId whole, Range rows);
    /// A weight made from other weights; made once, however often it is asked for.
    NodeId arranged(const std::string& name, WeightUse use, OpPtr op, std::vector<NodeId> inputs);

    bool muted(std::string_view part) const { return is_muted(plan, place, part); }
    /// "layer2": the stem of the current block's weight names.
    std::string layer() const { return layer_name(place.stage, place.layer); }
    /// "device2.", or nothing outside a device's piece of the work.
    std::string device() const { return place.device < 0 ? "" : "device" + std::to_string(place.device + 1) + "."; }

    /// Restores the prefix and the place when it ends.
    class Scope {
    public:
        /// What the prefix names: a block, one device's or head's piece of the work, or anything else.
        enum class Level { Block, Piece, Other };

        Scope(Emitter& emitter, std::string_view prefix, Level level = Level::Other);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Emitter& emitter_;
        std::size_t full_size_;
        std::size_t unsplit_size_;
        std::size_t block_size_;
        Place place_;
    };

    Spec model;
    /// The layer_spec() of the current block.
    Spec spec;
    Plan plan;
    Graph graph;
    Place place;
    NamePrefix prefix;

private:
    NodeId append(Node&& node);

    std::unordered_map<std::string, WeightSlot> weight_slots_;
    /// Only so that append() need not allocate it for each node.
    std::vector<Shape> input_shapes_;
};

}  // namespace blockscope
