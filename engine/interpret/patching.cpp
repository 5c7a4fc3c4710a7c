#include "engine/interpret/patching.h"

#include <fmt/core.h>

namespace blockscope {

std::vector<Intervention> patch_from(const Inference& source, const std::string& tensor, const Slice& slice) {
    const Graph& graph = source.graph();
    std::vector<Intervention> patches;
    bool named = false;
    Index rows_seen = 0;
    for (Index call = 0; call < std::ssize(graph.calls); ++call) {
        const std::optional<NodeId> id = graph.find(call, tensor);
        if (!id) continue;
        named = true;
        const Node& node = graph[*id];
        if (node.part == Part::Tokens) throw InputError("Token ids cannot be patched: patch \"embed\" instead.");
        const Index first_row = node.first_position();
        Slice cells = slice.within(node.shape, first_row);
        // A cache, or a call without one, holds earlier calls' tokens again.
        const Index first_new = std::max(cells.rows.first, rows_seen - first_row);
        cells.rows = {first_new, cells.rows.end() - first_new};
        rows_seen = first_row + node.shape.rows.size;
        if (cells.empty()) continue;

        const auto numbers = std::make_shared<Tensor>(copy_of(source.trace()[*id], cells));
        cells.rows.first += first_row;
        patches.push_back({tensor, cells, Patch{numbers, {cells.planes.first, cells.rows.first, cells.columns.first}}});
    }
    if (!patches.empty()) return patches;
    throw InputError(fmt::format("Cannot patch {}: the other run has {}.", tensor,
                                 named ? "no cell of it in that slice" : "no such tensor"));
}

}  // namespace blockscope
