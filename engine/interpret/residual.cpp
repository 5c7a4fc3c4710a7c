#include "engine/interpret/residual.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "engine/ops/ops.h"

namespace blockscope {
namespace {

using Writer = Contribution::Writer;
using Parts = std::vector<Contribution>;

/// Joins parts of one writer: the biases, the edits, an FFN's partial sums from several devices, or what reaches an
/// adapter by both of its inputs.
void absorb(Parts& parts, Contribution part) {
    const auto same = std::ranges::find_if(
        parts, [&](const Contribution& other) { return other.writer == part.writer && other.place == part.place; });
    if (same == parts.end()) return parts.push_back(std::move(part));
    for (std::size_t i = 0; i < part.vector.size(); ++i) same->vector[i] += part.vector[i];
}

/// Follows the ops that add, from the writers to the stream, carrying each writer's share through them.
class Decomposer {
public:
    Decomposer(const Inference& run, Index row)
        : graph_(run.graph()), trace_(run.trace()), head_width_(run.spec().head_width), row_(row) {}

    Steps<Parts> parts_of(NodeId stream) {
        for (const NodeId id : path_to(stream)) {
            co_await Pause();
            pending_[id] = is_writer(id) ? written_by(id) : summed_by(id);
        }
        Parts parts = std::move(pending_[stream]);
        std::stable_sort(parts.begin(), parts.end(), [](const Contribution& a, const Contribution& b) {
            const auto order = [](const Contribution& c) {
                return std::tuple(std::max(c.writer, Writer::Ffn), c.added_at, c.writer);
            };
            return order(a) < order(b);
        });
        co_return parts;
    }

private:
    bool is_writer(NodeId id) const { return graph_[id].part == Part::Gather || !graph_[id].op->adds(0); }

    std::set<NodeId> path_to(NodeId stream) const {
        std::set<NodeId> path;
        for (std::vector<NodeId> open{stream}; !open.empty();) {
            const NodeId id = open.back();
            open.pop_back();
            if (graph_[id].is_weight() || !path.insert(id).second || is_writer(id)) continue;
            for (Index i = 0; i < std::ssize(graph_[id].inputs); ++i) {
                if (graph_[id].op->adds(i)) open.push_back(graph_[id].inputs[i]);
            }
        }
        return path;
    }

    Parts written_by(NodeId id) const {
        const Node& node = graph_[id];
        const std::span<const float> values = trace_[id].row(row_);
        Contribution whole{Writer::Ffn, node.place, id, no_node, {values.begin(), values.end()}};
        whole.place.device = -1;
        if (node.role == Role::Stream) {
            whole.writer = node.part == Part::PositionEmbedding ? Writer::Position : Writer::Token;
            whole.added_at = graph_.calls[node.place.call].embedding;
        }
        if (node.part != Part::Gather) return {whole};

        const Index first_head = node.shape.columns.first / head_width_;
        Parts heads(std::ssize(values) / head_width_,
                    Contribution{Writer::Head, whole.place, id, no_node, std::vector<float>(values.size())});
        for (Index place = 0; place < std::ssize(heads); ++place) {
            heads[place].place.head = first_head + place;
            const Index first = place * head_width_;
            Contribution& head = heads[head_in_column(node, first) - first_head];
            std::copy_n(values.begin() + first, head_width_, head.vector.begin() + first);
        }
        return heads;
    }

    /// The op is asked, since a mistake may have put another head there.
    Index head_in_column(const Node& gathered, Index column) const {
        const Expr copy = gathered.op->explain(trace_.inputs(gathered), {0, row_, column}).lines.back().expr;
        const Node& output = graph_[gathered.inputs[copy.source]];
        return output.place.head >= 0 ? output.place.head : output.shape.planes.first + copy.cell.plane;
    }

    Parts summed_by(NodeId id) {
        const Node& node = graph_[id];
        const std::vector<TensorView> in = trace_.inputs(node);
        Parts sum;
        for (Index i = 0; i < std::ssize(in); ++i) {
            if (!node.op->adds(i)) continue;
            Parts& earlier = pending_[node.inputs[i]];
            // Every pass's adapter reads the prelude's output again.
            Parts terms = node.part == Part::AdapterInput ? earlier : std::move(earlier);
            if (graph_[node.inputs[i]].is_weight()) {
                terms = {{.writer = Writer::Biases, .vector = {in[i].values().begin(), in[i].values().end()}}};
            }
            for (Contribution& term : terms) node.op->carry(in, i, row_, term.vector);
            // One input's parts are distinct already.
            if (sum.empty()) {
                sum = std::move(terms);
            } else {
                for (Contribution& term : terms) absorb(sum, std::move(term));
            }
        }
        for (const AppliedIntervention& each : trace_.applied()) {
            if (each.node != id || !each.cells.rows.contains(row_)) continue;
            Contribution change{.writer = Writer::Edits, .vector = std::vector<float>(node.shape.columns.size)};
            for (Index column = each.cells.columns.first; column < each.cells.columns.end(); ++column)
                change.vector[column] = each.change({0, row_, column});
            absorb(sum, std::move(change));
        }
        for (Contribution& part : sum) {
            if (node.part == Part::ResidualAdd && part.source != no_node && part.added_at == no_node)
                part.added_at = id;
        }
        return sum;
    }

    const Graph& graph_;
    const Trace& trace_;
    Index head_width_;
    Index row_;
    std::map<NodeId, Parts> pending_;
};

double exact_dot(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{}, std::multiplies<double>{});
}

/// How much each of the head's outputs counts in the measured logit. A soft cap's ratio is taken from the run, as a
/// norm's divisor is.
Tensor logit_coefficients(const Inference& run, const CallRecord& call, Index row, std::span<const float> shares) {
    const Spec& spec = run.spec();
    Tensor coefficients(matrix_shape({}, {Axis::Vocabulary, spec.vocabulary}));
    const std::span<const float> raw = run.trace()[call.head].row(row);
    for (std::size_t id = 0; id < raw.size(); ++id) {
        const double capped = spec.logit_cap > 0 ? spec.logit_scale * raw[id] / spec.logit_cap : 0;
        coefficients.values[id] =
            static_cast<float>(shares[id] * spec.logit_scale * (capped == 0 ? 1 : std::tanh(capped) / capped));
    }
    return coefficients;
}

}  // namespace

Steps<std::vector<Contribution>> decompose(const Inference& run, NodeId stream, Index row) {
    Decomposer decomposer(run, row);
    co_return co_await decomposer.parts_of(stream);
}

Steps<LogitSplit> split_logit(const Inference& run, Index call, Index row, Index token, LogitZero zero) {
    const CallRecord& record = run.graph().calls[call];
    const Spec& spec = run.spec();
    const Index width = spec.width;
    LogitSplit split;
    split.parts = co_await decompose(run, record.final_norm, row);

    std::vector<float> shares(spec.vocabulary, zero == LogitZero::Mean ? -1 / static_cast<float>(spec.vocabulary) : 0);
    shares[token] += 1;
    const Tensor coefficients = logit_coefficients(run, record, row, shares);
    // Back through the head's weights, they give the direction of the stream that raises the measured logit.
    const std::vector<TensorView> in = run.trace().inputs(run.graph()[record.head]);
    Tensor direction(matrix_shape({}, {Axis::Column, width}));
    ops::matmul(!spec.tied_head)->forward(std::array{coefficients.view(), in[1]}, direction.mutable_view());
    for (const Contribution& part : split.parts) split.pushes.push_back(exact_dot(part.vector, direction.values));

    const auto push_directly = [&](Writer writer, double amount) {
        const auto own = std::find_if(split.parts.begin(), split.parts.end(),
                                      [&](const auto& part) { return part.writer == writer; });
        if (own != split.parts.end()) {
            split.pushes[own - split.parts.begin()] += amount;
            return;
        }
        split.parts.push_back({.writer = writer, .vector = std::vector<float>(width)});
        split.pushes.push_back(amount);
    };
    if (in.size() > 2) push_directly(Writer::Biases, exact_dot(coefficients.values, in[2].values()));
    for (const AppliedIntervention& each : run.trace().applied()) {
        if ((each.node != record.head && each.node != record.logits) || !each.cells.rows.contains(row)) continue;
        for (Index column = each.cells.columns.first; column < each.cells.columns.end(); ++column) {
            const double share = each.node == record.head ? coefficients.values[column] : shares[column];
            if (share != 0) push_directly(Writer::Edits, share * each.change({0, row, column}));
        }
    }
    co_return split;
}

double mean_logit(const Inference& run, Index call, Index row) {
    const std::span<const float> logits = run.trace()[run.graph().calls[call].logits].row(row);
    return std::accumulate(logits.begin(), logits.end(), 0.0) / static_cast<double>(logits.size());
}

double vector_length(std::span<const float> vector) {
    return std::sqrt(exact_dot(vector, vector));
}

}  // namespace blockscope
