#include "engine/interpret/logit_lens.h"

#include <algorithm>

namespace blockscope {
namespace {

/// What `node` would give with these rows in place of its first input.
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

}  // namespace

Steps<Tensor> logit_lens(const Graph& graph, const Trace& trace, Index call, const TensorView& stream) {
    const CallRecord& record = graph.calls.at(call);
    const Tensor normed = co_await run_node_on(graph[record.final_norm], trace, stream);
    const TensorView rows = normed.view();
    co_return co_await run_node_on(graph[record.logits], trace, rows);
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

std::vector<Tensor> logits_after_each_pass(const Graph& graph, const Trace& trace, Index call) {
    const CallRecord& record = graph.calls.at(call);
    std::vector<Tensor> logits;
    for (const NodeId stream : early_pass_ends(record))
        logits.push_back(logit_lens(graph, trace, call, trace[stream]).finish());
    std::ranges::copy(trace[record.logits].values(), logits.emplace_back(graph[record.logits].shape).values.begin());
    return logits;
}

}  // namespace blockscope
