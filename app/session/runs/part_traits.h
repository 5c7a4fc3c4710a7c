#pragma once

#include <array>
#include <string>
#include <string_view>

#include "app/session/settings/view_settings.h"
#include "engine/graph/graph.h"

namespace blockscope {

struct Run;

/// Words that are always the same, or a function that finds them for one node of a run. There is no default.
class Wording {
public:
    using Writer = std::string (*)(const Run& run, NodeId id);

    Wording(const char* fixed) : fixed_(fixed) {}  // NOLINT(*-explicit-*)
    Wording(Writer writer) : writer_(writer) {}    // NOLINT(*-explicit-*)

    std::string operator()(const Run& run, NodeId id) const { return writer_ != nullptr ? writer_(run, id) : fixed_; }

private:
    const char* fixed_ = nullptr;
    Writer writer_ = nullptr;
};

/// Steps that the dataflow folds into one box.
struct FlowGroup {
    std::string_view key;
    /// For a box of several steps; if empty, it takes the title of the step on show.
    std::string_view title;
};

namespace flow_group {
inline constexpr FlowGroup qkv{"qkv", "Q, K, V"};
inline constexpr FlowGroup scores{"scores"};
inline constexpr FlowGroup mix{"mix", "softmax · V"};
inline constexpr FlowGroup attention_out{"attn.o"};
inline constexpr FlowGroup ffn_in{"ffn.up", "FFN gate, up"};
inline constexpr FlowGroup ffn_activation{"ffn.act", "SiLU × up"};
inline constexpr FlowGroup ffn_down{"ffn.down"};
inline constexpr FlowGroup router{"ffn.router", "Router"};
inline constexpr FlowGroup experts{"ffn.experts", "Chosen experts"};
inline constexpr FlowGroup fused_out{"fused_out", "Fused output"};
}  // namespace flow_group

/// All that the screen needs to know about one Part.
struct PartTraits {
    /// Where in a block the work is done.
    enum class Site : std::uint8_t {
        /// Before the branches' own work: it makes what they read.
        BranchInput,
        /// For each head apart.
        Head,
        /// On all of a device's heads together.
        JoinedHeads,
        Ffn,
        Elsewhere,
    };

    /// What a tensor's cells count, which decides whether they correspond to another model's.
    enum class Layout : std::uint8_t { Columns, TokenIds, HeadsSideBySide, PlanePerHead, PooledHeads, FfnColumns };

    /// One of the matrices that read a block's normalised input.
    struct InputMatrix {
        std::string_view initial;
        /// What it makes: "queries".
        std::string_view noun;
        /// How much of its branch's colour it has.
        float strength = 1;
    };

    /// For a box or a heading; and what the step does, in one plain sentence.
    Wording title;
    Wording sentence;
    /// How far along the forward pass it is. A step that another wiring lacks gives way to the nearest.
    int depth = 0;
    /// Its weights' title, before "weights", "bias" or "gain".
    std::string_view weights;
    InputMatrix matrix;

    Site site = Site::Elsewhere;
    /// Among a head's three lanes of the dataflow (four with a latent), a gated FFN's two, or the experts' three.
    float lane = 0;
    /// Null for a step with a box of its own.
    const FlowGroup* group = nullptr;
    /// Whether its tensor is the one that is meant by its group's title.
    bool stands_for_group = false;
    /// What the Heads panel shows while the cursor is here, outside the FFN.
    HeadsView heads_view = HeadsView::Pattern;

    Layout layout = Layout::Columns;
    /// Whether it hands on the queries, keys or values of its last input, weights apart.
    bool carries_matrix = false;
    /// Whether a device's result is a partial sum or a fused share, and so no piece of one device's tensor.
    bool private_to_device = false;
    /// Whether only a mute adds it to the graph.
    bool mutes = false;
    /// Whether each row is shares that sum to 1.
    bool holds_shares = false;

    /// In a device's strip of steps, from the fullest to the briefest. Neighbours of one name share a box.
    std::array<std::string_view, 4> strip_names{"Op", "Op", "Op", "Op"};
    /// In the simulated schedule, in full and in brief. Without one it goes by its tensor's name.
    std::array<std::string_view, 2> schedule_names;
};

/// `role` matters only for a fused matmul, whose names say what it joins.
PartTraits traits_of(Part part, Role role = Role::Shared);
inline PartTraits traits_of(const Node& node) {
    return traits_of(node.part, node.role);
}

/// The title of a group's box in a model of this spec; empty if the box takes that of a step.
std::string group_title(const FlowGroup& group, const Spec& spec);

}  // namespace blockscope
