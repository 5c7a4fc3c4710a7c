#include "app/session/runs/part_wording.h"

#include <fmt/core.h>

#include "app/session/runs/number_text.h"
#include "app/session/runs/part_traits.h"
#include "engine/base/text.h"

namespace blockscope::wording {
namespace {

std::string_view matrix_letter(const Run& run, NodeId id) {
    return traits_of(carried_matrix(run.graph(), id)).weights;
}

std::string_view matrix_noun(const Run& run, NodeId id) {
    return traits_of(carried_matrix(run.graph(), id)).matrix.noun;
}

std::string_view branch_noun(const Node& node) {
    return node.branch == Role::Ffn ? "the FFN" : "attention";
}

std::string which_head(const Node& node) {
    return node.place.head >= 0 ? fmt::format("Head {}", node.place.head + 1) : "Each head";
}

std::string projection_sentence(const Node& node, std::string_view meaning) {
    const PartTraits traits = traits_of(node);
    const std::string_view noun = traits.matrix.noun;
    const bool one_head = node.place.head >= 0;
    if (node.op->regroups())
        return fmt::format("{} {} are cut out of the fused result.", one_head ? which_head(node) + "'s" : "The", noun);
    if (!one_head) return fmt::format("One matmul makes the {}: {}.", noun, meaning);
    return fmt::format("{} makes its {} with columns {} of the {} weights.", which_head(node), noun,
                       range_text(node.shape.columns.range()), traits.weights);
}

}  // namespace

std::string weight_title(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    const WeightUse& use = node.weight;
    const std::string_view owner = use.per_shard ? "Stored fused" : traits_of(use.owner).weights;
    if (use.kind == WeightKind::Embedding || use.owner == Part::ArrangedWeight) return std::string(owner);
    return fmt::format("{} {}", owner,
                       use.kind == WeightKind::Gain   ? "gain"
                       : use.kind == WeightKind::Bias ? "bias"
                                                      : "weights");
}

std::string tokens_sentence(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    if (node.place.call == 0) return fmt::format("The prompt enters as {}.", counted(node.shape.rows.size, "token id"));
    return run.plan().use_cache ? "Only the newly chosen token enters; the earlier ones are in the cache."
                                : "With no cache, the whole text enters again, with the newly chosen token.";
}

std::string token_embedding_title(const Run& run, NodeId /*id*/) {
    return run.spec().positions == Positions::Learned || run.spec().embedding_scale != 1 ? "Token vector" : "Embedding";
}

std::string branch_norm_title(const Run& run, NodeId /*id*/) {
    return run.spec().norm == NormKind::Rms ? "RMSNorm" : "LayerNorm";
}

std::string branch_norm_sentence(const Run& run, NodeId id) {
    if (run.layer_at(run.graph()[id].place).shares_norm())
        return "One norm rescales a copy of the stream for both attention and the FFN.";
    return fmt::format("A norm rescales a copy of the stream for {} to read.", branch_noun(run.graph()[id]));
}

std::string fused_sentence(const Run& run, NodeId id) {
    const Role role = run.graph()[id].role;
    if (role == Role::Ffn) return "One matmul makes the FFN's gate and its hidden layer.";
    return role == Role::Shared ? "One matmul makes Q, K, V and the FFN's hidden layer."
                                : "One matmul makes Q, K and V.";
}

std::string query_sentence(const Run& run, NodeId id) {
    return projection_sentence(run.graph()[id], "what each token looks for");
}

std::string key_sentence(const Run& run, NodeId id) {
    return projection_sentence(run.graph()[id], "what each token can be found by");
}

std::string value_sentence(const Run& run, NodeId id) {
    return projection_sentence(run.graph()[id], "what each token hands on");
}

std::string split_title(const Run& run, NodeId id) {
    return fmt::format("{} by head", matrix_letter(run, id));
}

std::string split_sentence(const Run& run, NodeId id) {
    return fmt::format("The {}' columns are regrouped by head; no number changes.", matrix_noun(run, id));
}

std::string rotate_title(const Run& run, NodeId id) {
    return fmt::format("{} rotated", matrix_letter(run, id));
}

std::string rotate_sentence(const Run& run, NodeId id) {
    return fmt::format("RoPE turns the {} by an angle that grows with the token's position.", matrix_noun(run, id));
}

std::string cache_write_title(const Run& run, NodeId id) {
    return fmt::format("{} cache", matrix_letter(run, id));
}

std::string cache_write_sentence(const Run& run, NodeId id) {
    return fmt::format(
        "The new {} are stored in the cache{}.", matrix_noun(run, id),
        run.graph()[id].inputs.size() > 1 ? ", after those of the earlier tokens" : " for later tokens to read");
}

std::string scores_sentence(const Run& run, NodeId id) {
    return which_head(run.graph()[id]) + " scores its queries against the keys; later tokens are masked.";
}

std::string mix_sentence(const Run& run, NodeId id) {
    return fmt::format("{} mixes the {}, each by its share of attention.", which_head(run.graph()[id]),
                       run.spec().has_latent() ? "latents" : "values");
}

std::string pool_title(const Run& run, NodeId /*id*/) {
    return run.plan().gather == Gather::Mean ? "Mean of heads" : "Sum of heads";
}

std::string attention_out_sentence(const Run& run, NodeId id) {
    return run.graph()[id].place.device >= 0
               ? "The device's rows of the output matrix give a partial sum of attention's output."
               : "The output matrix turns the heads' results into one change to the stream.";
}

std::string ffn_input_sentence(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    if (node.op->regroups()) return "The FFN's columns are cut out of the fused result.";
    return fmt::format("The FFN turns each token, on its own, into {} {} columns.", node.shape.columns.size,
                       traits_of(node).matrix.noun);
}

std::string activation_title(const Run& run, NodeId /*id*/) {
    constexpr std::array<const char*, 6> titles{"ReLU", "ReLU²", "GELU", "GELU (tanh)", "SiLU", "GELU (tanh)"};
    return titles.at(static_cast<std::size_t>(run.spec().activation));
}

std::string activation_sentence(const Run& run, NodeId id) {
    return activation_title(run, id) + " bends each number on its own; without a bend the FFN would be one matrix.";
}

std::string ffn_down_sentence(const Run& run, NodeId id) {
    return run.graph()[id].place.device >= 0
               ? "The device's rows of the down matrix give a partial sum of the FFN's output."
               : "The FFN maps its hidden columns back to the stream's width.";
}

std::string local_sum_title(const Run& run, NodeId id) {
    return fmt::format("Device {}'s sum", run.graph()[id].place.device + 1);
}

std::string out_norm_sentence(const Run& run, NodeId id) {
    return fmt::format("A {}norm rescales {}'s output before it joins the stream.",
                       run.spec().pre_norms ? "second " : "", branch_noun(run.graph()[id]));
}

std::string mute_sentence(const Run& run, NodeId id) {
    return fmt::format("Muted: {}'s output is replaced by zeros.", branch_noun(run.graph()[id]));
}

std::string branch_total_title(const Run& run, NodeId id) {
    return run.graph()[id].branch == Role::Ffn ? "FFN total" : "Attention total";
}

std::string residual_add_sentence(const Run& run, NodeId id) {
    if (run.layer_at(run.graph()[id].place).block != Block::Serial)
        return "Both branches' outputs are added to the stream at once; neither saw the other's.";
    return run.graph()[id].branch == Role::Attention
               ? "The residual connection adds attention's output to the stream, where the FFN will read it."
               : "The residual connection adds the FFN's output to the stream, and the block is done.";
}

std::string exit_gate_title(const Run& run, NodeId id) {
    const Graph& graph = run.graph();
    return graph[graph[id].inputs[0]].part == Part::ExitGate ? "Exit score" : "Exit logit";
}

std::string probabilities_sentence(const Run& run, NodeId /*id*/) {
    if (!run.request.setup.sampling.greedy())
        return "Softmax gives the model's own probabilities. The draw also applies temperature, top-k and top-p.";
    return "Softmax turns the logits into probabilities, and the last row chooses the next token.";
}

std::string query_key_norm_title(const Run& run, NodeId id) {
    return fmt::format("{} normalised", matrix_letter(run, id));
}

std::string query_key_norm_sentence(const Run& run, NodeId id) {
    return fmt::format("A norm rescales {} {}, so that the scores cannot grow with them.",
                       run.spec().qk_norm == QueryKeyNorm::AllHeads ? "all the heads'" : "each head's",
                       matrix_noun(run, id));
}

std::string pattern_sentence(const Run& run, NodeId /*id*/) {
    if (run.spec().attention_sinks)
        return "Softmax turns each row of scores into attention weights. The head's sink takes what is left of 1.";
    return "Softmax turns each row of scores into attention weights that sum to 1.";
}

std::string mix_title(const Run& run, NodeId /*id*/) {
    return run.spec().has_latent() ? "Mixed latents" : "Head outputs";
}

std::string router_scores_sentence(const Run& run, NodeId /*id*/) {
    return run.spec().experts.sigmoid_scores ? "A sigmoid turns each of the router's numbers into a score from 0 to 1."
                                             : "Softmax turns the router's numbers into scores that sum to 1.";
}

std::string expert_input_sentence(const Run& run, NodeId /*id*/) {
    return fmt::format("Each token goes through its own {}, whose {} columns each lie side by side.",
                       counted(run.spec().experts.chosen, "expert"), run.spec().expert_width());
}

std::string logit_scale_title(const Run& run, NodeId /*id*/) {
    return run.spec().logit_cap > 0 ? "Capped logits" : "Scaled logits";
}

std::string logit_scale_sentence(const Run& run, NodeId /*id*/) {
    if (run.spec().logit_cap > 0)
        return fmt::format("A soft cap keeps every logit within ±{:g}.", run.spec().logit_cap);
    return fmt::format("This model multiplies every logit by {:g}.", run.spec().logit_scale);
}

std::string cache_keep_title(const Run& run, NodeId id) {
    return fmt::format("{} {}", matrix_letter(run, id), run.graph()[id].op->appends() ? "kept" : "mean");
}

std::string cache_keep_sentence(const Run& run, NodeId id) {
    if (!run.graph()[id].op->appends())
        return fmt::format("The passes' {} are averaged, to be kept as one.", matrix_noun(run, id));
    if (run.plan().cache == CachePolicy::PerPass || run.spec().loops == 1)
        return "The cache drops the tokens that have left the window.";
    return fmt::format("The call is over: the cache keeps one set of {} per layer and drops the rest.",
                       matrix_noun(run, id));
}

}  // namespace blockscope::wording
