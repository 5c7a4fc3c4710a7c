#include "engine/interpret/logit_lens.h"

#include <algorithm>

#include "engine/graph/sampling.h"

namespace blockscope {
namespace {

LensReading lens_reading(std::span<const float> logits, Index answer) {
    const std::vector<float> chances = sampling_chances(logits, {});
    const Index likeliest = choose_token(logits, {}, 0);
    const Index above = std::ranges::count_if(logits, [&](float logit) { return logit > logits[answer]; });
    return {likeliest, chances[likeliest], above + 1, chances[answer]};
}

}  // namespace

std::vector<NodeId> head_steps(const CallRecord& call) {
    if (call.logits == call.head) return {call.head};
    return {call.head, call.logits};
}

Steps<Tensor> run_node_on(const Node& node, const Trace& trace, const TensorView& rows) {
    std::vector<TensorView> in = trace.inputs(node);
    in.front() = rows;
    Tensor out(Shape{rows.shape.batch, rows.shape.planes, rows.shape.rows, node.shape.columns});
    const MutableView values = out.mutable_view();
    if (node.op->is_large(in)) {
        co_await node.op->forward_in_pieces(in, values);
    } else {
        node.op->forward(in, values);
    }
    co_return out;
}

Steps<Tensor> logit_lens(const Graph& graph, const Trace& trace, Index call, const TensorView& stream) {
    const CallRecord& record = graph.calls.at(call);
    Tensor result = co_await run_node_on(graph[record.final_norm], trace, stream);
    for (const NodeId id : head_steps(record)) {
        const TensorView rows = result.view();
        result = co_await run_node_on(graph[id], trace, rows);
    }
    co_return result;
}

Steps<std::vector<std::vector<LensReading>>> lens_grid(const Graph& graph, const Trace& trace, Range tokens,
                                                       Index answer) {
    // Cells share a reading of the head's weights, but not all at once: each has a vocabulary's worth of logits.
    constexpr Index cells_at_once = 48;
    const Index cells = std::ssize(graph.calls.front().blocks) * tokens.size;
    std::vector<std::vector<LensReading>> grid(graph.calls.front().blocks.size());
    for (Index first = 0; first < cells; first += cells_at_once) {
        const Index count = std::min(Index{cells_at_once}, cells - first);
        Tensor rows(matrix_shape({Axis::None, count}, graph[graph.calls.front().final_norm].shape.columns));
        for (Index i = 0; i < count; ++i) {
            const Index position = tokens.first + (first + i) % tokens.size;
            const CallRecord& call = *std::ranges::find_if(
                graph.calls, [&](const CallRecord& each) { return each.tokens.contains(position); });
            const NodeId stream = call.blocks[(first + i) / tokens.size].stream_out;
            std::ranges::copy(trace[stream].row(position - call.tokens.first), rows.mutable_view().row(i).begin());
        }
        const TensorView streams = rows.view();
        const Tensor logits = co_await logit_lens(graph, trace, 0, streams);
        for (Index i = 0; i < count; ++i) {
            grid[(first + i) / tokens.size].push_back(lens_reading(logits.view().row(i), answer));
            co_await Pause(first + i, cells);
        }
    }
    co_return grid;
}

Steps<Tensor> logit_lens(const Graph& graph, const Trace& trace, std::span<const NodeId> streams, Index row) {
    if (streams.empty()) co_return Tensor(matrix_shape({Axis::None, 0}, {}));
    const Node& first = graph[streams.front()];
    Tensor rows(matrix_shape({Axis::None, std::ssize(streams)}, first.shape.columns));
    for (Index i = 0; i < std::ssize(streams); ++i)
        std::ranges::copy(trace[streams[i]].row(row), rows.mutable_view().row(i).begin());
    const TensorView gathered = rows.view();
    co_return co_await logit_lens(graph, trace, first.place.call, gathered);
}

std::vector<NodeId> early_pass_ends(const CallRecord& call) {
    std::vector<NodeId> ends;
    for (std::size_t i = 0; i + 1 < call.blocks.size(); ++i) {
        const Place& here = call.blocks[i].place;
        const Place& next = call.blocks[i + 1].place;
        if (here.stage == Stage::Loop && next.stage == Stage::Loop && next.pass != here.pass)
            ends.push_back(call.blocks[i].stream_out);
    }
    return ends;
}

}  // namespace blockscope
