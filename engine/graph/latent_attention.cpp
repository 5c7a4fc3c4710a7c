#include "engine/graph/latent_attention.h"

#include <cmath>

#include "engine/graph/head_group.h"
#include "engine/ops/ops.h"

namespace blockscope {
namespace {

/// A head's key would be latent · K_up, and its value latent · V_up. Neither is ever made: K_up is applied to the query
/// instead, and V_up to the mixed latents, so every head works on the cache as it is.
class LatentHeads final : public HeadGroup {
public:
    LatentHeads(Emitter& emitter, KvCache& cache, NodeId input) : HeadGroup(emitter), cache_(cache), input_(input) {}

private:
    void prepare() override {
        query_input_ = spec_.latent.query_rank > 0 ? latent("q_latent", Part::QueryLatent) : input_;
        latent_ = latent("kv_latent", Part::KvLatent);                                             // [T, rank]
        const NodeId position = rotate("k_rotated", from_input("k_position", Part::PositionKey));  // [T, r]
        entry_ = op("entry", Part::LatentEntry, ops::concatenate(), {latent_, position});
        entries_ = cache_.write(emit_, entry_, false, {0, 1});  // [S, rank + r]
        latents_ = op("latents", Part::CachedLatents, ops::slice_columns({0, spec_.latent.rank}, 0), {entries_});
    }

    NodeId attend(Range heads, Range /*kv_heads*/, BlockRecord& record) override {
        const Index key_width = spec_.latent_key_width();
        const Index rotary_width = spec_.latent.rotary_width;
        const NodeId content = queries("q_content", Part::ContentQuery, heads, key_width);  // [H, T, key_width]
        const NodeId absorbed = op("q_absorbed", Part::Absorb, ops::head_matmul(true),
                                   {content, columns("k_up", Part::Absorb, heads, key_width)});  // [H, T, rank]
        const NodeId position = rotate("q_rotated", queries("q_position", Part::PositionQuery, heads, rotary_width));
        const NodeId query = op("q_joined", Part::JoinedQuery, ops::concatenate(), {absorbed, position});

        const double scale =
            spec_.score_scale > 0 ? spec_.score_scale : 1 / std::sqrt(static_cast<double>(key_width + rotary_width));
        const NodeId scores = scores_of(query, entries_, scale);  // [H, T, S]
        const NodeId pattern = pattern_of(heads, scores);
        const NodeId mixed = op("latent_mix", Part::Mix, ops::mix(), {pattern, latents_});  // [H, T, rank]
        const NodeId output = unless_muted(heads, op("mix", Part::Expand, ops::head_matmul(false),
                                                     {mixed, columns("v_up", Part::Expand, heads, spec_.head_width)}));
        for (Index h = 0; h < heads.size; ++h)
            record.heads.push_back(
                {{query, h}, {entry_}, {latent_}, {entries_}, {latents_}, {scores, h}, {pattern, h}, {output, h}});
        return output;
    }

    NodeId from_input(const std::string& name, Part part) {
        return emit_.linear(name, part, Role::Attention, stem(name), input_, spec_.biases.qkv);
    }

    NodeId latent(const std::string& name, Part part) {
        return op(name + "_norm", Part::LatentNorm, ops::norm(NormKind::Rms, spec_.latent.norm_epsilon),
                  {from_input(name, part), emit_.weight(stem(name) + "_norm.gain", Part::LatentNorm)});
    }

    /// These heads' columns of a weight.
    NodeId columns(std::string_view name, Part owner, Range heads, Index width) {
        return emit_.columns_of(emit_.weight(stem(name) + ".weight", owner), {heads.first * width, heads.size * width});
    }

    NodeId queries(const std::string& name, Part part, Range heads, Index width) {
        return split(name + "_heads", op(name, part, ops::matmul(), {query_input_, columns(name, part, heads, width)}),
                     width);
    }

    KvCache& cache_;
    NodeId input_;
    NodeId query_input_ = no_node;
    NodeId latent_ = no_node;
    NodeId entry_ = no_node;
    NodeId entries_ = no_node;
    NodeId latents_ = no_node;
};

}  // namespace

NodeId emit_latent_heads(Emitter& emit, KvCache& cache, NodeId x, const Shard& shard, BlockRecord& record) {
    return LatentHeads(emit, cache, x).emit_all(shard, record);
}

}  // namespace blockscope
