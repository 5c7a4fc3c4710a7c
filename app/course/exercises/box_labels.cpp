#include "app/course/exercises/box_labels.h"

#include <fmt/core.h>

#include "app/session/runs/narration.h"
#include "app/session/runs/part_traits.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

/// The titles that a box has besides title_of(): those of the stream, and of steps that are folded into one box.
std::vector<std::string> other_titles(const Run& run, NodeId id, std::string_view name) {
    const Node& node = run.graph()[id];
    // Outside the branches, the only second name is that of the stream as a block receives it.
    if (name != node.name && !node.in_branch())
        return {"x", "Stream", "Stream x", node.place.layer < 0 ? "x: embedding" : ""};
    if (node.part == Part::ResidualAdd && node.branch == Role::Attention) return {"x′", "Stream x′"};
    if (node.part == Part::ResidualAdd) return {"y", "Stream y"};
    if (node.part == Part::BranchNorm) return {"norm"};
    const PartTraits traits = traits_of(node);
    // Without a gate, each step of the FFN has a box to itself.
    if (!traits.stands_for_group || (traits.site == PartTraits::Site::Ffn && !run.spec().gated())) return {};
    return {group_title(*traits.group, run.spec())};
}

}  // namespace

std::vector<BoxLabel> box_labels(const Question& question, NodeId expected) {
    const Run& run = question.scope.run();
    const Graph& graph = run.graph();
    const Focus focus = question.scope.focus();
    const CallRecord& call = graph.calls[focus.call];
    const BlockRecord& shown = call.blocks[focus.block];
    const bool whole_model = question.scene.is(setting::fold, Fold::Model);
    const bool in_shown = !whole_model && (shown.nodes.contains(expected) || expected == shown.stream_in);

    std::vector<BoxLabel> labels;
    const auto add = [&](const std::string& text, const std::string& name, NodeId id) {
        if (!text.empty()) labels.push_back({text, name, id, in_shown && name.starts_with(shown.name + ".")});
    };
    const auto add_all = [&](const std::string& name, NodeId id) {
        add(title_of(run, id), name, id);
        for (const std::string& title : other_titles(run, id, name)) add(title, name, id);
        if (whole_model && name.ends_with("attn.out")) add("Attention", name, id);
        if (whole_model && name.ends_with("ffn.out")) add("FFN", name, id);
    };
    for (NodeId id = call.nodes.first; id < call.nodes.end(); ++id) {
        if (!graph[id].is_weight()) add_all(graph[id].name, id);
    }
    for (const auto& [alias, id] : call.aliases) add_all(alias, id);
    for (const BlockRecord& block : call.blocks) {
        const Place& place = block.place;
        const std::string_view stage = place.stage == Stage::Loop   ? "layer"
                                       : place.stage == Stage::Coda ? "coda"
                                                                    : "prelude";
        add(fmt::format("After {} {}", stage, place.layer + 1), graph[block.stream_out].name, block.stream_out);
        if (place.pass > 0 && place.layer == 0)
            add(fmt::format("Into pass {}", place.pass + 1), block.name + ".resid_pre", block.stream_in);
    }
    return labels;
}

}  // namespace blockscope
