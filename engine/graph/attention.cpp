#include "engine/graph/attention.h"

#include <fmt/format.h>

#include "engine/graph/head_group.h"
#include "engine/ops/ops.h"

namespace blockscope {
namespace {

class OrdinaryHeads final : public HeadGroup {
public:
    OrdinaryHeads(Emitter& emitter, KvCache& cache, Projector& inputs)
        : HeadGroup(emitter), cache_(cache), inputs_(inputs) {}

private:
    NodeId attend(Range heads, Range kv_heads, BlockRecord& record) override {
        const bool own_kv = kv_heads.size > 0;
        const Index width = spec_.head_width;
        NodeId query = project("q", Part::Query, heads, all_queries_);  // [T, H·w]
        if (own_kv) {
            key_ = project("k", Part::Key, kv_heads, all_keys_);  // [T, KV·w]
            value_ = project("v", Part::Value, kv_heads, no_node);
        }
        query = rotate("q_rotated", head_norm("q_norm", heads, split("q_heads", query, width)));  // [H, T, w]
        if (own_kv) {
            key_ = rotate("k_rotated", head_norm("k_norm", kv_heads, split("k_heads", key_, width)));  // [KV, T, w]
            value_ = split("v_heads", value_, width);
            keys_ = cache_.write(emit_, key_, false, kv_heads);  // [KV, S, w]
            values_ = cache_.write(emit_, value_, true, kv_heads);
        }
        const NodeId scores = scores_of(query, keys_, spec_.score_scale);  // [H, T, S]
        const NodeId pattern = pattern_of(heads, scores);
        const NodeId output = unless_muted(heads, op("mix", Part::Mix, ops::mix(), {pattern, values_}));  // [H, T, w]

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

    /// A norm over all heads needs all their queries and keys, before any one head can go on.
    void prepare() override {
        if (spec_.qk_norm != QueryKeyNorm::AllHeads) return;
        all_queries_ = norm("q_norm", inputs_.project("q", Part::Query), gain("q_norm"));
        all_keys_ = norm("k_norm", inputs_.project("k", Part::Key), gain("k_norm"));
    }

    /// `all` holds every head's columns, if they are made already.
    NodeId project(std::string_view name, Part matrix, Range heads, NodeId all) {
        const Range columns{heads.first * spec_.head_width, heads.size * spec_.head_width};
        if (all == no_node) return inputs_.project(name, matrix, columns);
        if (emit_.plan.head_mode == HeadMode::Batched) return all;
        return op(fmt::format("{}_heads", name), Part::Split, ops::slice_columns(columns, columns.first), {all});
    }

    NodeId head_norm(std::string_view name, Range heads, NodeId x) {
        if (spec_.qk_norm == QueryKeyNorm::SharedGain) return norm(name, x, gain(name));
        if (spec_.qk_norm == QueryKeyNorm::OwnGain) return norm(name, x, emit_.rows_of(gain(name), heads));
        return x;
    }

    NodeId gain(std::string_view name) { return emit_.weight(stem(name) + ".gain", Part::QueryKeyNorm); }

    NodeId norm(std::string_view name, NodeId x, NodeId its_gain) {
        return op(name, Part::QueryKeyNorm, ops::norm(spec_.norm, spec_.norm_epsilon), {x, its_gain});
    }

    KvCache& cache_;
    Projector& inputs_;
    NodeId all_queries_ = no_node;
    NodeId all_keys_ = no_node;
    NodeId key_ = no_node;
    NodeId value_ = no_node;
    NodeId keys_ = no_node;
    NodeId values_ = no_node;
};

}  // namespace

NodeId emit_heads(Emitter& emit, KvCache& cache, Projector& inputs, const Shard& shard, BlockRecord& record) {
    return OrdinaryHeads(emit, cache, inputs).emit_all(shard, record);
}

}  // namespace blockscope
