#include "app/course/format/tensor_names.h"

#include <fmt/core.h>

#include "app/session/runs/stepping.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// "pass2", "layer1", "device4", "head3"
bool names_a_place(std::string_view piece) {
    return piece == "prelude" || piece == "coda" || std::isdigit(static_cast<unsigned char>(piece.back())) != 0;
}

}  // namespace

bool tensor_matches(std::string_view pattern, std::string_view name) {
    const std::vector<std::string_view> wanted = split(pattern, ".");
    std::size_t next = 0;
    for (const std::string_view piece : split(name, ".")) {
        if (next < wanted.size() && wanted[next] == "*") return true;
        if (next < wanted.size() && wanted[next] == piece) {
            ++next;
        } else if (!names_a_place(piece)) {
            return false;
        }
    }
    return next > 0 && next == wanted.size();
}

std::vector<NodeId> matching_nodes(const Graph& graph, Index call, std::string_view pattern) {
    const CallRecord& record = graph.calls[call];
    const std::string_view last = pattern.substr(pattern.rfind('.') + 1);
    const auto matches = [&](std::string_view name) {
        return (last == "*" || name.ends_with(last)) && tensor_matches(pattern, name);
    };
    std::vector<NodeId> found;
    for (NodeId id = record.nodes.first; id < record.nodes.end(); ++id) {
        if (!graph[id].is_weight() && matches(graph[id].name)) found.push_back(id);
    }
    if (last == "*") return found;
    for (const auto& [alias, id] : record.aliases) {
        if (matches(alias)) found.push_back(id);
    }
    for (const auto& [name, id] : graph.weights) {
        if (matches(name)) found.push_back(id);
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

NodeId lesson_tensor(const Graph& graph, Index call, std::string_view pattern) {
    if (const std::optional<NodeId> exact = graph.find(call, pattern)) return *exact;
    if (const std::vector<NodeId> found = matching_nodes(graph, call, pattern); !found.empty()) return found.front();
    std::vector<std::string> names = tensor_names(graph, call);
    std::vector<std::string> in_block;
    for (const std::string& name : names) {
        if (name.starts_with("pass1.layer1.")) in_block.push_back(name.substr(13));
    }
    names.insert(names.end(), in_block.begin(), in_block.end());
    const std::string guess = did_you_mean(pattern, names);
    throw InputError(fmt::format("There is no tensor \"{}\" in this scene.{}", pattern,
                                 guess.empty() ? " Its first block has " + listed(in_block, "and") + "." : guess));
}

}  // namespace blockscope
