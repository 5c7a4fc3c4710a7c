#include "engine/graph/attention.h"

#include <fmt/core.h>

#include "engine/ops/ops.h"

namespace blockscope {
namespace {

/// Attention for a group of heads that are computed together: all of a device's, or one.
class HeadGroup {
public:
    HeadGroup(Emitter& emitter, KvCache& cache, Projector& inputs) : emit_(emitter), cache_(cache), inputs_(inputs) {}

    /// Leave `kv_heads` empty to use the K and V of the group before.
    NodeId attend(Range heads, Range kv_heads, BlockRecord& record) {
        const bool own_kv = kv_heads.size > 0;
        NodeId query = project("q", Part::Query, heads);  // [T, H·w]
        if (own_kv) {
            key_ = project("k", Part::Key, kv_heads);  // [T, KV·w]
            value_ = project("v", Part::Value, kv_heads);
        }
        query = rotate("q_rotated", split("q_heads", query));  // [H, T, w]
        if (own_kv) {
            key_ = rotate("k_rotated", split("k_heads", key_));  // [KV, T, w]
            value_ = split("v_heads", value_);
            keys_ = cache_.write(emit_, key_, false, kv_heads);  // [KV, S, w]
            values_ = cache_.write(emit_, value_, true, kv_heads);
        }
        const NodeId scores = op("scores", Part::Scores, ops::scores(emit_.spec.window), {query, keys_});  // [H, T, S]
        const NodeId pattern = op("pattern", Part::Pattern, ops::softmax(), {scores});
        const NodeId output = mute(heads, op("mix", Part::Mix, ops::mix(), {pattern, values_}));  // [H, T, w]

        const Index group = heads.size / emit_.graph[key_].shape.planes.size;
        for (Index h = 0; h < heads.size; ++h) {
            const Index kv = h / group;
            record.heads.push_back({{query, h},
                                    {key_, kv},
                                    {value_, kv},
                                    {keys_, kv},
                                    {values_, kv},
                                    {scores, h},
                                    {pattern, h},
                                    {output, h}});
        }
        return output;
    }

private:
    NodeId op(std::string_view name, Part part, OpPtr op, std::vector<NodeId> inputs) {
        return emit_.op(name, part, Role::Attention, std::move(op), std::move(inputs));
    }

    NodeId project(std::string_view name, Part matrix, Range heads) {
        return inputs_.project(name, matrix, {heads.first * emit_.spec.head_width, heads.size * emit_.spec.head_width});
    }

    NodeId split(std::string_view name, NodeId wide) {
        if (emit_.plan.head_mode == HeadMode::Loop) return wide;
        return op(name, Part::Split, ops::split_heads(emit_.spec.head_width), {wide});
    }

    NodeId rotate(std::string_view name, NodeId x) {
        const Spec& spec = emit_.spec;
        if (spec.rotary_width() == 0) return x;
        return op(name, Part::Rotate, ops::rotary(spec.positions, spec.rotary_width(), spec.rotary_base), {x});
    }

    NodeId mute(Range heads, NodeId output) {
        if (emit_.plan.mute.empty()) return output;
        std::vector<Slice> muted;
        for (Index plane = 0; plane < heads.size; ++plane) {
            if (emit_.muted(fmt::format("attn.head{}", heads.first + plane + 1)))
                muted.push_back({.planes = {plane, 1}});
        }
        if (muted.empty()) return output;
        return op("mix_muted", Part::MuteHead, ops::mute(std::move(muted)), {output});
    }

    Emitter& emit_;
    KvCache& cache_;
    Projector& inputs_;
    NodeId key_ = no_node;
    NodeId value_ = no_node;
    NodeId keys_ = no_node;
    NodeId values_ = no_node;
};

}  // namespace

NodeId emit_heads(Emitter& emit, KvCache& cache, Projector& inputs, const Shard& shard, BlockRecord& record) {
    const Emitter::Scope attention(emit, "attn.");
    HeadGroup group(emit, cache, inputs);
    if (emit.plan.head_mode == HeadMode::Batched) {
        const NodeId outputs = group.attend(shard.heads, shard.kv_heads, record);
        return emit.op("gathered", Part::Gather, Role::Attention, ops::merge_heads(), {outputs});
    }

    const Index heads_per_kv = emit.spec.heads_per_kv();
    std::vector<NodeId> outputs;
    for (Index head = shard.heads.first; head < shard.heads.end(); ++head) {
        const Emitter::Scope one_head(emit, fmt::format("head{}.", head + 1), Emitter::Scope::Level::Piece);
        emit.place.head = head;
        const bool first_of_its_kv = head == shard.heads.first || head % heads_per_kv == 0;
        outputs.push_back(group.attend({head, 1}, {head / heads_per_kv, first_of_its_kv ? 1 : 0}, record));
    }
    return emit.op("gathered", Part::Gather, Role::Attention,
                   ops::concatenate(shard.heads.first * emit.spec.head_width), outputs);
}

}  // namespace blockscope
