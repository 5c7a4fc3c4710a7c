#include "app/session/pytorch/model_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "app/session/pytorch/model_facts.h"
#include "app/session/pytorch/python_text.h"
#include "app/session/runs/prompts.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

void refuse_edits_of_activations(const Run& run) {
    const auto is_baked = [&](const Edit& edit) { return run.trace().weights().contains(edit.tensor); };
    std::vector<Edit> edits = run.request.setup.edits;
    const auto other = std::ranges::find_if_not(edits, is_baked);
    if (other == edits.end()) return;
    const std::string message = fmt::format(
        "The edit of {} cannot be exported: only edits of stored weights can be written into model.safetensors.",
        other->tensor);
    std::erase_if(edits, [&](const Edit& edit) { return !is_baked(edit); });
    throw InputError(message, {setting::edits.to(edits_text(edits))});
}

void refuse_unexportable(const Run& run) {
    const Plan& plan = run.plan();
    if (!plan.mute.empty()) {
        throw InputError(fmt::format("mute={} cannot be exported: model.py runs every part.", joined(plan.mute, ",")),
                         {setting::mute.reset()});
    }
    if (!run.request.setup.patches.empty()) {
        throw InputError(fmt::format("patch={} cannot be exported: it takes numbers from another prompt's run.",
                                     joined(run.request.setup.patches, ",")),
                         {setting::patch.reset()});
    }
    refuse_edits_of_activations(run);
    if (plan.port == Port::IgnoreShards && plan.devices > 1) {
        throw InputError("port=ignore-shards cannot be exported: model.py reads its weights correctly.",
                         {setting::port.reset()});
    }
    if (plan.mistake != Mistake::None) {
        throw InputError(
            fmt::format("mistake={} cannot be exported: model.py is the sound model.", name_of(plan.mistake)),
            {setting::mistake.reset()});
    }
    // The prompt is read alike under every policy.
    if (plan.use_cache && plan.cache != CachePolicy::PerPass && run.spec().loops > 1 && run.request.calls > 1) {
        throw InputError(fmt::format("cache={} cannot be exported once tokens are decoded: model.py keeps no cache, "
                                     "which gives the numbers of a cache for each pass.",
                                     name_of(plan.cache)),
                         {setting::cache.reset()});
    }
}

/// "5,31,7": the prompt or, if that is too long for a line, so few of its ids that nobody takes them for it.
std::string example_ids(const Run& run) {
    const std::span<const Index> prompt = run.request.prompt;
    const std::string whole = ids_text(prompt);
    return whole.size() <= 90 ? whole : ids_text(prompt.first(3));
}

}  // namespace

std::vector<CodeLine> model_code(const Run& run) {
    refuse_unexportable(run);
    CodeFacts facts = model_facts(run.spec(), module_layout(run.spec(), run.plan()));
    facts["title"] = python_string(run.source().title);
    facts["provenance"] = lower_case(provenance_of(run).label) + fact_if(run.request.setup.intervenes(), ", edited");
    facts["example_ids"] = example_ids(run);
    facts["sharded"] = fact_if(run.plan().devices > 1);
    return fill_template("model", facts);
}

bool carries_out(const CodeLine& line, const Run& run, NodeId id) {
    const Graph& graph = run.graph();
    const Node& node = graph[id];
    if (line.steps.empty() || !node.is_step() || !Range{0, std::ssize(graph.calls)}.contains(node.place.call) ||
        id > graph.calls[node.place.call].probabilities)
        return false;
    std::string_view name = node.local_name();
    if (name.starts_with("pass")) name.remove_prefix(name.find('.') + 1);
    return std::ranges::any_of(line.steps, [&](std::string_view step) {
        const std::size_t colon = step.find(':');
        if (colon == std::string_view::npos) return step == name;
        return step.substr(colon + 1) == name &&
               step.starts_with("serial") == (run.layer_at(node.place).block == Block::Serial);
    });
}

std::optional<Index> step_of_line(const CodeLine& line, const View& view) {
    const Graph& graph = view.graph();
    const auto remoteness = [&](Index step) {
        const NodeId id = graph.steps[step];
        return std::tuple(!view.block().nodes.contains(id), graph[id].place.head != view.focus.head,
                          std::abs(step - view.focus.step));
    };
    std::optional<Index> nearest;
    const Range steps = steps_in(graph, view.call().nodes);
    for (Index step = steps.first; step < steps.end(); ++step) {
        if (carries_out(line, view.run, graph.steps[step]) && (!nearest || remoteness(step) < remoteness(*nearest)))
            nearest = step;
    }
    return nearest;
}

}  // namespace blockscope
