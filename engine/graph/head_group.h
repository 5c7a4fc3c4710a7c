#pragma once

#include <string_view>
#include <vector>

#include "engine/graph/kv_cache.h"
#include "engine/graph/plan.h"

namespace blockscope {

/// Attention for a group of heads that are computed together: all of a device's, or one. Ordinary and latent attention
/// differ in what they score and mix; this has the steps that they share.
class HeadGroup {
public:
    explicit HeadGroup(Emitter& emitter) : emit_(emitter) {}
    virtual ~HeadGroup() = default;

    /// Emits one device's heads, in turn or as a batch, and returns their outputs side by side: [T, heads ·
    /// head_width].
    NodeId emit_all(const Shard& shard, BlockRecord& record);

protected:
    /// What serves all the heads, before the first.
    virtual void prepare() {}
    /// Gives [H, T, head_width]. With `kv_heads` empty, the K and V are those of the group before.
    virtual NodeId attend(Range heads, Range kv_heads, BlockRecord& record) = 0;

    NodeId op(std::string_view name, Part part, OpPtr op, std::vector<NodeId> inputs);
    /// The stem of one of this attention's weights: "layer1.attn.q_norm".
    std::string stem(std::string_view name) const;
    /// [T, H·width] → [H, T, width]. One head on its own stays as it is.
    NodeId split(std::string_view name, NodeId wide, Index width);
    NodeId rotate(std::string_view name, NodeId x);
    /// A `scale` of 0 stands for 1/√(a head's width).
    NodeId scores_of(NodeId query, NodeId keys, double scale);
    NodeId pattern_of(Range heads, NodeId scores);
    NodeId unless_muted(Range heads, NodeId output);

    Emitter& emit_;
    const Spec& spec_ = emit_.spec;

private:
    OpPtr merging() const;
};

}  // namespace blockscope
