#pragma once

#include <string>

#include "app/session/runs/run.h"

/// The titles and sentences of traits_of() that depend on the node or its run.
namespace blockscope::wording {

std::string weight_title(const Run& run, NodeId id);
std::string tokens_sentence(const Run& run, NodeId id);
std::string token_embedding_title(const Run& run, NodeId id);
std::string branch_norm_title(const Run& run, NodeId id);
std::string branch_norm_sentence(const Run& run, NodeId id);
std::string fused_sentence(const Run& run, NodeId id);
std::string query_sentence(const Run& run, NodeId id);
std::string key_sentence(const Run& run, NodeId id);
std::string value_sentence(const Run& run, NodeId id);
std::string split_title(const Run& run, NodeId id);
std::string split_sentence(const Run& run, NodeId id);
std::string rotate_title(const Run& run, NodeId id);
std::string rotate_sentence(const Run& run, NodeId id);
std::string cache_write_title(const Run& run, NodeId id);
std::string cache_write_sentence(const Run& run, NodeId id);
std::string scores_sentence(const Run& run, NodeId id);
std::string mix_sentence(const Run& run, NodeId id);
std::string pool_title(const Run& run, NodeId id);
std::string attention_out_sentence(const Run& run, NodeId id);
std::string ffn_input_sentence(const Run& run, NodeId id);
std::string activation_title(const Run& run, NodeId id);
std::string activation_sentence(const Run& run, NodeId id);
std::string ffn_down_sentence(const Run& run, NodeId id);
std::string local_sum_title(const Run& run, NodeId id);
std::string out_norm_sentence(const Run& run, NodeId id);
std::string mute_sentence(const Run& run, NodeId id);
std::string branch_total_title(const Run& run, NodeId id);
std::string residual_add_sentence(const Run& run, NodeId id);
std::string exit_gate_title(const Run& run, NodeId id);
std::string probabilities_sentence(const Run& run, NodeId id);
std::string query_key_norm_title(const Run& run, NodeId id);
std::string query_key_norm_sentence(const Run& run, NodeId id);
std::string pattern_sentence(const Run& run, NodeId id);
std::string mix_title(const Run& run, NodeId id);
std::string router_scores_sentence(const Run& run, NodeId id);
std::string expert_input_sentence(const Run& run, NodeId id);
std::string logit_scale_title(const Run& run, NodeId id);
std::string logit_scale_sentence(const Run& run, NodeId id);
std::string cache_keep_title(const Run& run, NodeId id);
std::string cache_keep_sentence(const Run& run, NodeId id);

std::string gradient_title(const Run& run, NodeId id);
std::string gradient_sentence(const Run& run, NodeId id);
std::string gradient_sum_sentence(const Run& run, NodeId id);
std::string update_title(const Run& run, NodeId id);
std::string update_sentence(const Run& run, NodeId id);

}  // namespace blockscope::wording
