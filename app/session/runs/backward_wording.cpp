#include <fmt/core.h>

#include "app/session/runs/narration.h"
#include "app/session/runs/part_wording.h"

namespace blockscope::wording {
namespace {

bool is_share(const Graph& graph, NodeId id) {
    return graph.backward.value().gradient_of[graph[id].mirror.of] != id;
}

std::string weight_gradient_sentence(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    const std::string weights = title_of(run, node.mirror.of);
    if (!is_share(run.graph(), id))
        return fmt::format("The gradient of “{}” says how fast the loss changes with each of its numbers.", weights);
    if (run.spec().loops > 1 && node.place.pass >= 0)
        return fmt::format("Pass {} gives its own share of the gradient of “{}”.", node.place.pass + 1, weights);
    return fmt::format("“{}” is used more than once, and this use gives one share of its gradient.", weights);
}

std::string residual_gradient_sentence(const Run& run, const Mirror& mirror) {
    const Node& sum = run.graph()[mirror.through];
    if (mirror.of == sum.inputs[0]) return "The stream carries the gradient straight past the branch, unchanged.";
    if (run.layer_at(sum.place).block != Block::Serial)
        return "In a parallel block, both branches get the very same gradient: the stream's.";
    return fmt::format("The sum hands {} the stream's gradient, unchanged.",
                       sum.branch == Role::Attention ? "attention" : "the FFN");
}

}  // namespace

std::string gradient_title(const Run& run, NodeId id) {
    const Graph& graph = run.graph();
    const Mirror& mirror = graph[id].mirror;
    std::string whole = "∇ " + title_of(run, mirror.of);
    if (!is_share(graph, id)) return whole;
    if (graph[mirror.of].is_weight() && run.spec().loops > 1 && graph[id].place.pass >= 0)
        return fmt::format("{}, pass {}", whole, graph[id].place.pass + 1);
    return graph[mirror.through].part == Part::ResidualAdd
               ? whole + ", carried"
               : fmt::format("{}, via {}", whole, title_of(run, mirror.through));
}

std::string gradient_sentence(const Run& run, NodeId id) {
    const Graph& graph = run.graph();
    const Mirror& mirror = graph[id].mirror;
    if (graph[mirror.through].part == Part::Probabilities)
        return "The backward pass begins. A gradient (∇) says how fast the loss changes with each number: first, the "
               "logits.";
    if (graph[mirror.of].is_weight()) return weight_gradient_sentence(run, id);
    if (graph[mirror.through].part == Part::ResidualAdd) return residual_gradient_sentence(run, mirror);
    return fmt::format("The gradient goes back through “{}” to “{}”.", title_of(run, mirror.through),
                       title_of(run, mirror.of));
}

std::string gradient_sum_sentence(const Run& run, NodeId id) {
    const Graph& graph = run.graph();
    const Node& node = graph[id];
    const std::string tensor = title_of(run, node.mirror.of);
    if (graph[node.mirror.of].is_weight() &&
        graph[node.inputs.front()].place.pass > graph[node.inputs.back()].place.pass && node.place.pass >= 0)
        return fmt::format("Every pass used the same “{}”, so its gradient is the sum over the passes.", tensor);
    return fmt::format("“{}” was read {} times, so its gradient is the sum of what comes back from each.", tensor,
                       node.inputs.size());
}

std::string update_title(const Run& run, NodeId id) {
    return title_of(run, run.graph()[id].mirror.of) +
           (run.request.setup.stepped ? ", after a further step" : ", updated");
}

std::string update_sentence(const Run& run, NodeId id) {
    return fmt::format("The update: {} step of {} would move each number of “{}” against its gradient.",
                       run.request.setup.stepped ? "a further" : "one",
                       run.request.setup.descent.rule == UpdateRule::AdamW ? "AdamW" : "gradient descent",
                       title_of(run, run.graph()[id].mirror.of));
}

}  // namespace blockscope::wording
