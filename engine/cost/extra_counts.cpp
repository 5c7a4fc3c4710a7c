#include "engine/cost/extra_counts.h"

namespace blockscope {
namespace {

Index latent_matrices(const Spec& spec, const LatentAttention& latent) {
    const Index query_down = checked_product(spec.width, latent.query_rank);
    const Index query_up =
        checked_product(latent.query_rank, spec.heads, checked_sum(spec.head_width, latent.rotary_width));
    const Index kv_down = checked_product(spec.width, latent.cached_values());
    const Index kv_up = checked_product(2, latent.kv_rank, spec.query_width());
    return checked_sum(query_down, query_up, kv_down, kv_up, checked_product(spec.query_width(), spec.width));
}

ExtraCount count_experts(const Spec& spec, const Experts& experts, const LayerCount& layers) {
    const Index one = checked_product(3, spec.width, experts.ffn_width);
    const Index router = checked_product(spec.width, experts.routed);
    const Index used = checked_sum(router, checked_product(checked_sum(experts.chosen, experts.shared), one));
    const Index idle = checked_product(experts.routed - experts.chosen, one);
    // The router also has one bias for each routed expert.
    return {CostPart::Experts, layers, checked_sum(used, idle, experts.routed), used, idle};
}

}  // namespace

LayerCount expert_layers(const Spec& spec, const Extras& extras) {
    if (!extras.experts) return {};
    const Index dense = std::min(extras.experts->dense_layers, spec.distinct_layers());
    const Index dense_looped = std::clamp<Index>(dense - spec.prelude_layers, 0, spec.layers);
    return {spec.distinct_layers() - dense,
            spec.executed_layers() - dense - checked_product(spec.loops - 1, dense_looped)};
}

std::vector<ExtraCount> extra_counts(const Spec& spec, const Extras& extras) {
    const LayerCount all{spec.distinct_layers(), spec.executed_layers()};
    std::vector<ExtraCount> counts;
    if (extras.adapter) {
        const Index matrix = checked_product(2, spec.width, spec.width);
        counts.push_back({CostPart::Adapter, {1, spec.loops}, matrix, matrix});
    }
    if (extras.query_key_bias) {
        counts.push_back({CostPart::Attention, all, checked_sum(spec.query_width(), spec.kv_width())});
    }
    if (extras.latent) {
        const Index matrices = latent_matrices(spec, *extras.latent);
        counts.push_back({CostPart::Attention, all, matrices, matrices});
        counts.push_back({CostPart::Norms, all, checked_sum(extras.latent->query_rank, extras.latent->kv_rank)});
    }
    if (extras.experts) counts.push_back(count_experts(spec, *extras.experts, expert_layers(spec, extras)));
    return counts;
}

Index latent_context_width(const LatentAttention& latent) {
    return checked_sum(latent.cached_values(), latent.kv_rank);
}

Index tokens_looked_at(const CostQuery& query) {
    const bool capped = query.plan.use_cache && query.spec.window > 0;
    return capped ? std::min(query.context, query.spec.window) : query.context;
}

}  // namespace blockscope
