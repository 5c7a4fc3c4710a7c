#include "app/session/check/whole_tensor.h"

#include <algorithm>
#include <limits>

#include "engine/base/text.h"

namespace blockscope {
namespace {

std::optional<WholeTensor> joined_over_calls(const Inference& run, const std::string& name) {
    const Graph& graph = run.graph();
    const std::optional<NodeId> first = graph.find(0, name);
    if (!first) return std::nullopt;
    const Node& node = graph[*first];
    Shape shape = node.shape;
    if (shape.rows.axis == Axis::Token) shape.rows = {Axis::Token, std::ssize(run.ids())};
    if (shape.columns.axis == Axis::Key) shape.columns = {Axis::Key, std::ssize(run.ids())};
    WholeTensor whole{Tensor(shape), *first, node.part == Part::Scores};
    if (whole.holds_scores) std::ranges::fill(whole.tensor.values, -std::numeric_limits<float>::infinity());

    // Rows that an earlier call has given are passed over: a cache's older entries, or a recomputed prefix.
    Index done = 0;
    for (Index call = 0; call < std::ssize(graph.calls) && done < shape.rows.size; ++call) {
        const std::optional<NodeId> id = graph.find(call, name);
        if (!id) continue;
        const TensorView piece = run.trace()[*id];
        const Range rows{graph[*id].first_position(), piece.shape.rows.size};
        const Index left = shape.columns.axis == Axis::Key ? piece.shape.columns.first : 0;
        for (Index plane = 0; plane < shape.planes.size; ++plane) {
            for (Index row = std::max(done, rows.first); row < rows.end(); ++row) {
                piece.copy_row(plane * rows.size + row - rows.first, {0, piece.shape.columns.size},
                               &whole.tensor.mutable_view().at({plane, row, left}));
            }
        }
        done = rows.end();
    }
    return whole;
}

/// A plane or, of Q, K and V before they are split, a head's columns. Heads that share K and V get the same.
std::optional<WholeTensor> part_of_head(const Inference& run, WholeTensor all, Index head) {
    const Spec& spec = run.spec();
    const Shape& shape = all.tensor.shape;
    const Part part = run.graph()[all.order].part;
    const bool by_plane = shape.planes.axis == Axis::Head;
    if (!by_plane && part != Part::Query && part != Part::Key && part != Part::Value) return std::nullopt;
    const Index width = by_plane ? shape.columns.size : spec.head_width;
    const Index own = head / (spec.heads / (by_plane ? shape.planes.size : shape.columns.size / width));
    Tensor one(matrix_shape(shape.rows, {shape.columns.axis, width}));
    for (Index row = 0; row < shape.rows.size; ++row) {
        const Cell first = by_plane ? Cell{own, row, 0} : Cell{0, row, own * width};
        std::copy_n(all.tensor.view().address(first), width, one.mutable_view().row(row).begin());
    }
    all.tensor = std::move(one);
    return all;
}

}  // namespace

std::optional<WholeTensor> whole_tensor(const Inference& run, const std::string& name) {
    constexpr std::string_view marker = ".attn.head";
    const std::size_t at = name.find(marker);
    const std::size_t end = at == std::string::npos ? at : name.find('.', at + marker.size());
    if (end == std::string::npos) return joined_over_calls(run, name);
    const Index head = parse_integer(name.substr(at + marker.size(), end - at - marker.size())).value_or(0);
    std::optional<WholeTensor> all = joined_over_calls(run, name.substr(0, at) + ".attn" + name.substr(end));
    if (!all || head < 1 || head > run.spec().heads) return std::nullopt;
    return part_of_head(run, std::move(*all), head - 1);
}

std::vector<Index> pytorch_shape(const Shape& shape) {
    if (shape.planes.axis == Axis::Head) return {shape.planes.size, shape.rows.size, shape.columns.size};
    if (shape.rows.axis == Axis::None) return {shape.columns.size};
    return {shape.rows.size, shape.columns.size};
}

}  // namespace blockscope
