#include "engine/graph/head_group.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "engine/graph/mistake.h"
#include "engine/ops/mistaken_ops.h"
#include "engine/ops/ops.h"

namespace blockscope {

NodeId HeadGroup::emit_all(const Shard& shard, BlockRecord& record) {
    const Emitter::Scope attention(emit_, "attn.");
    prepare();
    if (emit_.plan.head_mode == HeadMode::Batched)
        return op("gathered", Part::Gather, merging(), {attend(shard.heads, shard.kv_heads, record)});

    const Index heads_per_kv = spec_.heads_per_kv();
    std::vector<NodeId> outputs;
    for (Index head = shard.heads.first; head < shard.heads.end(); ++head) {
        const Emitter::Scope one_head(emit_, fmt::format("head{}.", head + 1), Emitter::Scope::Level::Piece);
        emit_.place.head = head;
        const bool first_of_its_kv = head == shard.heads.first || head % heads_per_kv == 0;
        outputs.push_back(attend({head, 1}, {head / heads_per_kv, first_of_its_kv ? 1 : 0}, record));
    }
    if (emit_.plan.mistake == Mistake::HeadOrder) {
        const std::vector<NodeId> by_head = std::exchange(outputs, {});
        for (const Index head : mistaken_head_order(spec_, emit_.plan)) outputs.push_back(by_head[head]);
    }
    return op("gathered", Part::Gather, ops::concatenate(shard.heads.first * spec_.head_width), outputs);
}

OpPtr HeadGroup::merging() const {
    if (emit_.plan.mistake == Mistake::HeadOrder)
        return ops::merge_heads_in_order(mistaken_head_order(spec_, emit_.plan));
    return merges_by_view(emit_.plan) ? ops::view_as_columns() : ops::merge_heads();
}

NodeId HeadGroup::op(std::string_view name, Part part, OpPtr op, std::vector<NodeId> inputs) {
    return emit_.op(name, part, Role::Attention, std::move(op), std::move(inputs));
}

std::string HeadGroup::stem(std::string_view name) const {
    return fmt::format("{}.attn.{}", emit_.layer(), name);
}

NodeId HeadGroup::split(std::string_view name, NodeId wide, Index width) {
    if (emit_.plan.head_mode == HeadMode::Loop) return wide;
    const bool by_view = emit_.plan.mistake == Mistake::SplitWithoutTranspose;
    return op(name, Part::Split, by_view ? ops::view_as_heads(width) : ops::split_heads(width), {wide});
}

NodeId HeadGroup::rotate(std::string_view name, NodeId x) {
    if (spec_.rotary_width() == 0) return x;
    return op(name, Part::Rotate,
              ops::rotary(spec_.positions, spec_.rotary_width(), spec_.rotary_base, spec_.rotary_scaling), {x});
}

NodeId HeadGroup::scores_of(NodeId query, NodeId keys, double scale) {
    const Mistake mistake = emit_.plan.mistake;
    ops::ScoreMistake change{.unmasked = mistake == Mistake::NoMask || mistake == Mistake::MaskAfterSoftmax};
    if (mistake == Mistake::NoScale || mistake == Mistake::ScaleByWidth) {
        scale = mistake == Mistake::NoScale ? 1 : 1 / std::sqrt(static_cast<double>(spec_.width));
        change.scaling =
            mistake == Mistake::NoScale ? "not divided by anything" : "times 1 over the root of the model's width";
    }
    return op("scores", Part::Scores, ops::scores(spec_.window, scale, spec_.score_cap, change), {query, keys});
}

NodeId HeadGroup::pattern_of(Range heads, NodeId scores) {
    if (emit_.plan.mistake == Mistake::MaskAfterSoftmax)
        return op("pattern", Part::Pattern, ops::softmax_then_mask(spec_.window), {scores});
    if (emit_.plan.mistake == Mistake::SoftmaxAxis)
        return op("pattern", Part::Pattern, ops::softmax_over_queries(), {scores});
    if (!spec_.attention_sinks) return op("pattern", Part::Pattern, ops::softmax(), {scores});
    const NodeId sinks = emit_.columns_of(emit_.bias(stem("sinks"), Part::Pattern, true), heads);
    return op("pattern", Part::Pattern, ops::sink_softmax(), {scores, sinks});
}

NodeId HeadGroup::unless_muted(Range heads, NodeId output) {
    if (emit_.plan.mute.empty()) return output;
    std::vector<Slice> muted;
    for (Index plane = 0; plane < heads.size; ++plane) {
        if (emit_.muted(fmt::format("attn.head{}", heads.first + plane + 1))) muted.push_back({.planes = {plane, 1}});
    }
    if (muted.empty()) return output;
    return op("mix_muted", Part::MuteHead, ops::mute(std::move(muted)), {output});
}

}  // namespace blockscope
