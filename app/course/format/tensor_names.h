#pragma once

#include <string_view>

#include "app/session/runs/run.h"

namespace blockscope {

/// Whether a lesson's `pattern` means this tensor. A pattern may leave out the pass, layer, device and head
/// ("attn.scores"), and may end in * ("ffn.*").
bool tensor_matches(std::string_view pattern, std::string_view name);

/// The nodes of a call, and the weights, that the pattern means by their own or their second names.
std::vector<NodeId> matching_nodes(const Graph& graph, Index call, std::string_view pattern);

/// The one of exactly this name, or else the first that matches. Throws an InputError that suggests a name.
NodeId lesson_tensor(const Graph& graph, Index call, std::string_view pattern);

}  // namespace blockscope
