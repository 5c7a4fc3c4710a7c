#include "app/session/runs/tensor_rows.h"

#include "app/session/runs/stepping.h"

namespace blockscope {

std::vector<std::vector<float>> tensor_rows(const Run& run, std::string_view name) {
    const Graph& graph = run.graph();
    std::vector<std::vector<float>> rows;
    const std::string known = graph[tensor_named(graph, std::ssize(graph.calls) - 1, name)].name;
    for (Index call = 0; call < std::ssize(graph.calls); ++call) {
        const std::optional<NodeId> id = graph.find(call, known);
        if (!id) continue;
        const TensorView& tensor = run.trace()[*id];
        const Dim& tokens = tensor.shape.rows;
        // Rows that an earlier call has given are passed over: a cache's older entries, or a recomputed prefix.
        for (Index row = rows.empty() ? 0 : std::max<Index>(0, std::ssize(rows) - tokens.first); row < tokens.size;
             ++row) {
            std::vector<float>& values = rows.emplace_back();
            for (Index plane = 0; plane < tensor.shape.planes.size; ++plane) {
                for (const float value : tensor.copy_row(plane * tokens.size + row)) values.push_back(value);
            }
        }
        if (graph[*id].is_weight()) break;
    }
    return rows;
}

}  // namespace blockscope
