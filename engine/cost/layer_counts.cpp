#include "engine/cost/layer_counts.h"

namespace blockscope {
namespace {

Index ffn_matrices(const Spec& layer, Index hidden) {
    return checked_product(layer.gated() ? 3 : 2, layer.width, hidden);
}

Index ffn_parameters(const Spec& layer, Index hidden) {
    const Index biases = checked_sum(checked_product(layer.gated() ? 2 : 1, hidden), layer.width);
    return checked_sum(ffn_matrices(layer, hidden), layer.biases.ffn ? biases : 0);
}

Index expert_parameters(const Spec& layer) {
    const Experts& experts = layer.experts;
    const Index with_router =
        checked_sum(ffn_parameters(layer, layer.expert_width()), layer.width, layer.biases.ffn ? 1 : 0);
    const Index shared = checked_product(experts.shared, layer.expert_width());
    return checked_sum(checked_product(experts.count, with_router), shared > 0 ? ffn_parameters(layer, shared) : 0);
}

Index latent_parameters(const Spec& layer) {
    const Index gains = checked_sum(layer.latent.query_rank, layer.latent.rank);
    return checked_sum(latent_matrices(layer), gains,
                       layer.biases.qkv ? checked_sum(gains, layer.latent.rotary_width) : 0);
}

Index attention_parameters(const Spec& layer) {
    const Index queries_and_keys = checked_sum(layer.query_width(), layer.kv_width());
    const Index gains = layer.qk_norm == QueryKeyNorm::None         ? 0
                        : layer.qk_norm == QueryKeyNorm::SharedGain ? checked_product(2, layer.head_width)
                                                                    : queries_and_keys;
    return checked_sum(checked_product(2, layer.width, queries_and_keys), gains,
                       layer.biases.qkv || layer.biases.query_key ? queries_and_keys : 0,
                       layer.biases.qkv ? layer.kv_width() : 0);
}

}  // namespace

Index latent_matrices(const Spec& layer) {
    const Latent& latent = layer.latent;
    const Index queries = checked_product(layer.heads, checked_sum(layer.latent_key_width(), latent.rotary_width));
    const Index from_stream = checked_sum(latent.query_rank > 0 ? latent.query_rank : queries, latent.cached_width());
    const Index from_latent = checked_product(layer.heads, checked_sum(layer.latent_key_width(), layer.head_width));
    return checked_sum(checked_product(layer.width, checked_sum(from_stream, layer.query_width())),
                       checked_product(latent.query_rank, queries), checked_product(latent.rank, from_latent));
}

Index chosen_matrices(const Spec& layer) {
    const Experts& experts = layer.experts;
    return checked_sum(
        checked_product(layer.width, experts.count),
        checked_product(checked_sum(experts.chosen, experts.shared), ffn_matrices(layer, layer.expert_width())));
}

Index stream_norm_parameters(const Spec& spec) {
    return checked_product(spec.biases.norm ? 2 : 1, spec.width);
}

Index layer_parameters(const Spec& layer) {
    const Index norms = (!layer.pre_norms ? 0 : layer.shares_norm() ? 1 : 2) + (layer.sandwich_norms ? 2 : 0);
    return checked_sum(layer.has_latent() ? latent_parameters(layer) : attention_parameters(layer),
                       layer.biases.attention_out ? layer.width : 0, layer.attention_sinks ? layer.heads : 0,
                       layer.has_experts() ? expert_parameters(layer) : ffn_parameters(layer, layer.ffn_width),
                       checked_product(norms, stream_norm_parameters(layer)));
}

}  // namespace blockscope
