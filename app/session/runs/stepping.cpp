#include "app/session/runs/stepping.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "app/session/runs/part_traits.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The loss, and then the gradient of each stop of the forward pass.
void add_backward_stops(const Graph& graph, std::vector<Index>& stops) {
    const BackwardRecord& backward = graph.backward.value();
    for (const Index stop : std::vector(stops)) {
        if (const NodeId gradient = backward.gradient_of[graph.steps[stop]]; gradient != no_node)
            stops.push_back(step_at_or_before(graph, gradient));
    }
    stops.push_back(step_at_or_before(graph, backward.loss));
    std::ranges::sort(stops);
}

/// The steps at which a stride stops, in order.
std::vector<Index> stops_of(const Graph& graph, Stride stride) {
    std::vector<Index> stops{0};
    for (const CallRecord& call : graph.calls) {
        if (stride != Stride::Token) stops.push_back(step_at_or_before(graph, call.embedding));
        for (std::size_t i = 0; stride != Stride::Token && i < call.blocks.size(); ++i) {
            const bool ends_pass =
                i + 1 == call.blocks.size() || call.blocks[i + 1].place.pass != call.blocks[i].place.pass;
            if (stride == Stride::Block || ends_pass)
                stops.push_back(step_at_or_before(graph, call.blocks[i].stream_out));
        }
        if (graph.backward && &call == graph.calls.data() && stride != Stride::Token) add_backward_stops(graph, stops);
        stops.push_back(step_at_or_before(graph, call.nodes.last()));
    }
    return stops;
}

}  // namespace

Index step_at_or_before(const Graph& graph, NodeId id) {
    return std::max<Index>(0, std::upper_bound(graph.steps.begin(), graph.steps.end(), id) - graph.steps.begin() - 1);
}

Range steps_in(const Graph& graph, Range nodes) {
    const auto first = std::lower_bound(graph.steps.begin(), graph.steps.end(), nodes.first);
    return {first - graph.steps.begin(), std::lower_bound(first, graph.steps.end(), nodes.end()) - first};
}

Changes move_to(const View& view, Index step) {
    const Graph& graph = view.graph();
    const Node& node = graph[graph.steps[step]];
    const bool ends_call = step + 1 == steps_in(graph, graph.calls[node.place.call].nodes).end();
    const bool last_call = node.place.call + 1 == std::ssize(graph.calls);
    Changes changes{last_call ? setting::call.reset() : setting::call.to(node.place.call + 1),
                    setting::step.to(ends_call ? "" : node.name), setting::cell.reset(), setting::chosen_layer.reset()};
    if (node.place.head >= 0) changes.push_back(setting::head.to(node.place.head + 1));
    if (node.place.call != view.focus.call)
        changes.insert(changes.end(), {setting::token.reset(), setting::logit.reset()});
    return changes;
}

Changes step_by(const View& view, Stride stride, bool forward) {
    const Index at = view.focus.step;
    if (at == (forward ? std::ssize(view.graph().steps) - 1 : 0)) return {};
    if (stride == Stride::Op) return move_to(view, at + (forward ? 1 : -1));
    const std::vector<Index> stops = stops_of(view.graph(), stride);
    return move_to(view, forward ? *std::upper_bound(stops.begin(), stops.end(), at)
                                 : *(std::lower_bound(stops.begin(), stops.end(), at) - 1));
}

Changes decode_next(const Run& run, bool from_start) {
    return {setting::generate.to(run.request.calls + 1),
            setting::call.reset(),
            setting::step.to(from_start ? "tokens" : ""),
            setting::cell.reset(),
            setting::token.reset(),
            setting::logit.reset()};
}

NodeId matching_step(const Graph& from, NodeId node, const Graph& to, Index call) {
    const Node& old = from[node];
    if (const std::optional<NodeId> same = to.find(call, old.name)) return *same;

    // A step with no counterpart, such as the split into heads, stands for the one that it reads.
    const auto depth = [](const Place& place) {
        return std::array{static_cast<Index>(place.stage), place.pass, place.layer};
    };
    const Range steps = steps_in(to, to.calls[call].nodes);
    const auto distance = [&](NodeId id) {
        const Node& other = to[id];
        const auto apart = [&](std::size_t level) {
            return std::abs(depth(other.place)[level] - depth(old.place)[level]);
        };
        const int parts_apart = traits_of(old).depth - traits_of(other).depth;
        return std::tuple(apart(0), apart(1), apart(2), other.place.again != old.place.again,
                          other.local_name() != old.local_name(), carried_matrix(to, id) != carried_matrix(from, node),
                          std::abs(parts_apart), parts_apart < 0, other.place.head != old.place.head,
                          other.place.device != old.place.device);
    };
    return *std::min_element(to.steps.begin() + steps.first, to.steps.begin() + steps.end(),
                             [&](NodeId a, NodeId b) { return distance(a) < distance(b); });
}

NodeId tensor_named(const Graph& graph, Index call, std::string_view name) {
    if (const std::optional<NodeId> id = graph.find(call, lower_case(name))) return *id;
    if (!graph.backward && (name.starts_with("grad.") || name.starts_with("update.") || name.starts_with("loss")))
        throw InputError(fmt::format("There is no tensor \"{}\" without the backward pass.", name),
                         {setting::backward.to(true)});
    throw InputError(fmt::format("There is no tensor \"{}\".{} Names are like embed and pass1.layer1.attn.out.", name,
                                 did_you_mean(name, tensor_names(graph, call))));
}

std::vector<std::string> tensor_names(const Graph& graph, Index call) {
    std::vector<std::string> names;
    for (const Node& node : graph.nodes) {
        if (node.place.call == call || node.part == Part::Weight) names.push_back(node.name);
    }
    for (const auto& alias : graph.calls[call].aliases) names.push_back(alias.first);
    return names;
}

}  // namespace blockscope
